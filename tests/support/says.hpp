#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

// Matches a text that holds all the parts.
template <class... Parts>
auto Says(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr(parts)...);
}

MATCHER_P(SaysOnce, part, "") {
  return arg.find(part) != std::string::npos && arg.find(part) == arg.rfind(part);
}
