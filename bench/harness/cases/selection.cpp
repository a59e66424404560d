#include "cases/selection.hpp"

#include <algorithm>
#include <set>

namespace warpwatch::harness {

std::size_t Selection::count_gpu_cases() const {
  return std::ranges::count_if(cases, [](const CaseSpec* spec) { return spec->variant.needs_gpu; });
}

bool Selection::is_optimized() const {
  return std::ranges::all_of(cases, [](const CaseSpec* spec) { return spec->group->optimized; });
}

Selection make_selection(const std::vector<CaseSpec>& cases,
                         const std::vector<std::string>& all_names,
                         const std::vector<std::string>& selected_names) {
  const std::set selected(std::from_range, selected_names);
  Selection selection{selected_names, {}, {}};
  std::set<std::string> selected_variants;
  std::map<std::string, std::string> variant_of;
  for (const CaseSpec& spec : cases) {
    variant_of[spec.row_name()] = spec.variant_prefix();
    if (!selected.contains(spec.row_name())) continue;
    require_within_limits(spec);
    selection.cases.push_back(&spec);
    selected_variants.insert(spec.variant_prefix());
  }
  for (const std::string& name : all_names) {
    if (selected.contains(name)) continue;
    const auto variant = variant_of.find(name);
    const bool whole = variant != variant_of.end() && !selected_variants.contains(variant->second);
    const std::string& entry = whole ? variant->second : name;
    if (selection.left_out.empty() || selection.left_out.back() != entry) {
      selection.left_out.push_back(entry);
    }
  }
  return selection;
}

}  // namespace warpwatch::harness
