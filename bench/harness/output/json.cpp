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

std::string axis_json(const AxisSpec& axis) {
  return formatted(R"({{"name": {}, "type": "integer"}})", in_quotes(axis.name));
}

std::string group_json(const GroupSpec* group) {
  return formatted(R"({{"name": {}, "question": {}, "axes": [{}]}})", in_quotes(group->name),
                   in_quotes(group->question), join(group->axes, ", ", axis_json));
}

std::string groups_json(const Selection& selection) {
  std::vector<const GroupSpec*> groups;
  for (const CaseSpec* spec : selection.cases) {
    if (groups.empty() || groups.back() != spec->group) groups.push_back(spec->group);
  }
  return formatted("[\n      {}\n    ]", join(groups, ",\n      ", group_json));
}

std::string selection_json(const Selection& selection) {
  const auto flag_json = [](const auto& flag) {
    return formatted("{}: [{}]", in_quotes(flag.first), values_text(flag.second));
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

std::string case_json(const CaseSpec& spec, const Label& label) {
  const auto value_json = [&](const AxisSpec& axis) {
    return formatted("{}: {}", in_quotes(axis.name), *spec.axis(axis.name));
  };
  return formatted(
      R"({{"group": {}, "variant": {}, "axes": {{{}}}, "uses_gpu": {}, "clock": "{}", )"
      R"("marks": [{}]}})",
      in_quotes(spec.group->name), in_quotes(spec.variant.name),
      join(spec.group->axes, ", ", value_json), spec.variant.needs_gpu, name_of(label.clock),
      join(label.marks, ", ", mark_json));
}

}  // namespace

std::string json_head(const std::string& stock_head, const Selection& selection) {
  return with_members(stock_head,
                      formatted("    \"warpwatch_groups\": {},\n    \"warpwatch_selection\": {}",
                                groups_json(selection), selection_json(selection)));
}

std::string json_rows(std::span<const ReportedRow> rows, bool follow_other_rows) {
  std::string text;
  for (const ReportedRow& row : rows) {
    if (std::exchange(follow_other_rows, true)) text += ",\n";
    text += row.spec == nullptr
                ? row.stock_json
                : with_members(row.stock_json, formatted(R"(      "{}": {})", case_data_key,
                                                         case_json(*row.spec, row.label)));
  }
  return text;
}

}  // namespace warpwatch::harness
