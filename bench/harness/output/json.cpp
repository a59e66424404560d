#include "output/json.hpp"

#include <utility>
#include <vector>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

// Adds `members` to the object that `json` closes last.
std::string with_members(std::string json, const std::string& members) {
  const std::size_t last_member = json.find_last_not_of(" \n", json.rfind('}') - 1);
  return json.insert(last_member + 1, ",\n" + members);
}

// A list in the context, with an item on each line.
template <class Items, class ToJson>
std::string list_json(const Items& items, ToJson to_json) {
  return formatted("[\n      {}\n    ]", join(items, ",\n      ", to_json));
}

std::string value_json(const AxisValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? in_quotes(*text) : value_text(value);
}

std::string axes_json(const Dimension& dimension) {
  constexpr const char* types[] = {"integer", "float", "string"};
  const char* role = dimension.axes.size() > 1 ? R"(, "role": "listed")" : "";
  if (dimension.is_tunable) role = R"(, "role": "tunable")";
  return join(dimension.axes, ", ", [&](const AxisSpec& axis) {
    return formatted(R"({{"name": {}, "type": "{}"{}}})", in_quotes(axis.name),
                     types[std::to_underlying(axis.kind)], role);
  });
}

std::string group_json(const GroupSpec* group) {
  return formatted(R"({{"name": {}, "question": {}, "axes": [{}]{}}})", in_quotes(group->name),
                   in_quotes(group->question), join(group->dimensions, ", ", axes_json),
                   group->baseline.empty() ? "" : R"(, "baseline": )" + in_quotes(group->baseline));
}

std::string groups_json(const Selection& selection) {
  std::vector<const GroupSpec*> groups;
  for (const CaseSpec* spec : selection.cases) {
    if (groups.empty() || groups.back() != spec->group) groups.push_back(spec->group);
  }
  return list_json(groups, group_json);
}

std::string selection_json(const Selection& selection) {
  const auto row_json = [](const AxisRow& row) {
    return row.size() == 1 ? value_json(row.front()) : '[' + join(row, ",", value_json) + ']';
  };
  const auto flag_json = [&](const auto& flag) {
    return formatted("{}: [{}]", in_quotes(join(flag.first, ":")),
                     join(flag.second, ",", row_json));
  };
  return formatted(R"({{
      "cases": [{}],
      "left_out": [{}],
      "axes": {{{}}}
    }})",
                   join(selection.names, ", ", in_quotes),
                   join(selection.left_out, ", ", in_quotes),
                   join(selection.axis_flags, ", ", flag_json));
}

std::string mark_json(const Mark& mark) {
  return formatted(R"({{"name": {}{}}})", in_quotes(mark.name),
                   mark.cause.empty() ? "" : R"(, "cause": )" + in_quotes(mark.cause));
}

std::string pass_json(const PassRecord& pass) {
  const auto probe_json = [](const auto& probe) {
    return formatted("{}: {:.1f}", in_quotes(probe.first), usual_mean(probe.second));
  };
  return formatted(R"({{"start_s": {:.3f}, "end_s": {:.3f}, "probes": {{{}}}}})",
                   pass.start.count() / 1e9, pass.end.count() / 1e9,
                   join(pass.probes_ns, ", ", probe_json));
}

std::string math_json(const Math& math) {
  constexpr const char* bounds[] = {"", R"(, "bound": "memory")", R"(, "bound": "math")"};
  return formatted(R"({{"type": {}, "peak_per_second": {:.7g}{}}})", in_quotes(math.type),
                   math.peak_per_second, bounds[std::to_underlying(math.bound)]);
}

std::string kernel_json(const KernelFacts& kernel) {
  const auto& [grid, block, registers, shared_bytes, local_bytes, occupancy] = kernel.launch;
  return formatted(R"({{"name": {}, "launches": {}, "grid": {}, "block": {}, "registers": {}, )"
                   R"("shared_bytes": {}, "local_bytes": {}, "occupancy": {:.4g}}})",
                   in_quotes(kernel.name), kernel.launches, grid, block, registers, shared_bytes,
                   local_bytes, occupancy);
}

std::string optional_members_json(const Evidence& evidence) {
  std::string json;
  if (!evidence.throttled_by.empty()) {
    json += R"(, "throttled_by": )" + in_quotes(evidence.throttled_by);
  }
  if (evidence.math) json += R"(, "math": )" + math_json(*evidence.math);
  if (!evidence.kernels.empty()) {
    json += formatted(R"(, "kernels": [{}])", join(evidence.kernels, ", ", kernel_json));
  }
  const auto sample_json = [](double sample) { return formatted("{:.7g}", sample); };
  const auto pass_json = [&](const auto& pass) {
    return '[' + join(pass.second, ",", sample_json) + ']';
  };
  if (!evidence.samples_ns.empty()) {
    json += formatted(R"(, "samples_ns": [{}])", join(evidence.samples_ns, ", ", pass_json));
  }
  return json;
}

std::string case_json(const CaseSpec& spec, const Evidence& evidence) {
  const auto& [label, pass_times_ns, samples_ns, throttled_by, math, kernels] = evidence;
  const auto index_json = [](const auto& pass) { return std::to_string(pass.first); };
  const auto time_json = [](const auto& pass) { return formatted("{:.7g}", pass.second); };
  const auto axis_json = [](const Coordinate& each) {
    return formatted("{}: {}", in_quotes(each.axis->name), value_json(each.value));
  };
  return formatted(
      R"({{"group": {}, "variant": {}, "axes": {{{}}}, "uses_gpu": {}, "clock": "{}", )"
      R"("marks": [{}], "passes": [{}], "pass_ns": [{}]{}}})",
      in_quotes(spec.group->name), in_quotes(spec.variant.full_name()),
      join(spec.coordinates, ", ", axis_json), spec.variant.needs_gpu, name_of(label.clock),
      join(label.marks, ", ", mark_json), join(pass_times_ns, ", ", index_json),
      join(pass_times_ns, ", ", time_json), optional_members_json(evidence));
}

}  // namespace

std::string json_head(const std::string& stock_head, const Selection& selection,
                      const RunRecord& record) {
  return with_members(stock_head, formatted(R"(    "warpwatch_groups": {},
    "warpwatch_selection": {},
    "warpwatch_passes": {})",
                                            groups_json(selection), selection_json(selection),
                                            list_json(record.passes, pass_json)));
}

std::string json_rows(std::span<const ReportedRow> rows, bool follow_other_rows) {
  std::string text;
  for (const ReportedRow& row : rows) {
    if (std::exchange(follow_other_rows, true)) text += ",\n";
    text += row.spec == nullptr
                ? row.stock_json
                : with_members(row.stock_json, formatted(R"(      "{}": {})", case_data_key,
                                                         case_json(*row.spec, row.evidence)));
  }
  return text;
}

}  // namespace warpwatch::harness
