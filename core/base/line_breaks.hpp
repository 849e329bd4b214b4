#pragma once

#include <string_view>
#include <vector>

namespace mrscope {

/// The byte offsets at which a line may end, by Unicode's rules, which also cover Chinese. The
/// last is the text's size.
std::vector<std::size_t> line_breaks(std::string_view text);

}  // namespace mrscope
