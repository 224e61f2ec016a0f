// Renders the report as JSON. docs/reports.md describes the format, which users depend on.
#include "report/json_text.hpp"
#include "report/render.hpp"

namespace gpulearn::report {
namespace {

Json record_of(std::initializer_list<Member> members) { return json_object(members, " "); }

Json note_json(const Note& note) {
  return record_of(
      {{"file", note.location.file}, {"line", note.location.line}, {"message", note.message}});
}

Json finding_json(const Finding& finding) {
  return record_of({{"kind", finding.kind},
                    {"severity", finding.is_error ? "error" : "warning"},
                    {"file", finding.location.file},
                    {"line", finding.location.line},
                    {"message", finding.message},
                    {"source", finding.source},
                    {"help", finding.help},
                    {"count", finding.count},
                    {"notes", json_list(finding.notes, note_json, "\n    ")}});
}

Json coverage_json(const Use& use, const Coverage& coverage) {
  return record_of({{"once", coverage.once},
                    {"repeated", coverage.repeated},
                    {"never", use.elements - coverage.once - coverage.repeated}});
}

Json launch_json(const Report& report, const Profile& profile) {
  const auto buffer_json = [&](const Use& use) {
    return record_of({{"name", use.name},
                      {"shared", report.arrays[use.array].memory == Memory::shared},
                      {"elements", use.elements},
                      {"read", coverage_json(use, use.reads)},
                      {"written", coverage_json(use, use.writes)}});
  };
  const auto line_json = [&](const LineCost& line) {
    constexpr const char* accesses[] = {"load", "store", "atomic"};
    return record_of({{"file", report.places[line.place].file},
                      {"line", report.places[line.place].line},
                      {"buffer", name_in(report, profile, line.array)},
                      {"shared", line.shared},
                      {"access", accesses[static_cast<int>(line.op)]},
                      {"requests", line.cost.requests},
                      {"active_lanes", line.cost.lanes},
                      {"sectors", line.cost.sectors},
                      {"ideal_sectors", line.cost.ideal_sectors},
                      {"conflicts", line.cost.conflicts},
                      {"advice", advice_for(report, profile, line)}});
  };
  const Cost loads = profile.total(Op::read, false);
  const Cost stores = profile.total(Op::write, false);
  return record_of({{"kernel", profile.kernel},
                    {"grid", profile.grid},
                    {"block", profile.block},
                    {"load_requests", loads.requests},
                    {"load_sectors", loads.sectors},
                    {"store_requests", stores.requests},
                    {"store_sectors", stores.sectors},
                    {"shared_load_conflicts", profile.total(Op::read, true).conflicts},
                    {"shared_store_conflicts", profile.total(Op::write, true).conflicts},
                    {"exact", profile.caveat.empty()},
                    {"spare_threads", profile.spare_threads},
                    {"buffers", json_list(profile.uses, buffer_json, "\n    ")},
                    {"lines", json_list(profile.lines, line_json, "\n    ")}});
}

}  // namespace

std::string render_json(const Report& report) {
  std::vector<Json> profiles;
  profiles.reserve(report.profiles.size());
  for (const Profile& profile : report.profiles) profiles.push_back(launch_json(report, profile));
  const auto step_json = [&](const Step& step) {
    return step.kind == Step::Kind::launch ? profiles[step.profile] : Json();
  };
  return "{\"version\": 1,\n \"findings\": " +
         json_list(report.findings, finding_json, "\n  ").text +
         ",\n \"launches\": " + json_list(report.steps, step_json, "\n  ").text + "}\n";
}

}  // namespace gpulearn::report
