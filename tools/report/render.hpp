// The formats in which a Report is shown.
#pragma once

#include <cstdio>
#include <string>

#include "report/model.hpp"

namespace gpulearn::report {

// The findings, for standard error. It is empty if there are none.
std::string render_text(const Report& report);
// The maps and counters of launch `number`.
std::string render_explanation(const Report& report, const Profile& profile, Count number,
                               bool colour);
// Version 1. Here and in the page, bytes that are not UTF-8 become U+FFFD.
void write_json(const Report& report, std::FILE* file);
// One page that needs no other file.
void write_html(const Report& report, std::FILE* file);

// ---- What the formats share.

// One sentence on how to make a line cheaper, or nothing if it is fine.
std::string advice_for(const Report& report, const Profile& profile, const LineCost& line);
// An array's name in one kernel.
const std::string& name_in(const Report& report, const Profile& profile, ArrayId array);
void write_all(std::FILE* file, std::initializer_list<std::string_view> texts);
// "32", or "4.5".
std::string mean_text(Count total, Count count);
// "lab.cu:12".
std::string place_text(const Location& location);
// With control characters replaced, so that a program's text cannot steer the terminal.
std::string printable(std::string text);

}  // namespace gpulearn::report
