#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

/// Checks that a message holds some words, and shows both if it does not.
#define CHECK_SAYS(message, words) CHECK_THAT(message, Catch::Matchers::ContainsSubstring(words))
