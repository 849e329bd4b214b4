// Characters that make a word count surprising, though it is exactly Hadoop's.
#pragma once

#include <string_view>

namespace mrscope {

/// A space that is not ASCII, such as the no-break space, or a zero-width one.
bool has_odd_space(std::string_view line);
constexpr std::string_view kOddSpaceNote =
    "a no-break space or another Unicode space does not end a word, so it stays inside the key, as "
    "in Hadoop. Replace it with a plain space to count the words apart";

bool has_letter_beyond_ascii(std::string_view line);
constexpr std::string_view kDroppedLetterNote =
    "wordcount-regex drops letters other than A-Z and a-z, such as accented or Chinese ones, as "
    "Hadoop's \\w does. wordcount and wordcount-lower keep them";

}  // namespace mrscope
