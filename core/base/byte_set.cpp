#include "core/base/byte_set.hpp"

// Highway compiles this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/base/byte_set.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/targets.h>

HWY_BEFORE_NAMESPACE();
namespace mrscope::HWY_NAMESPACE {
namespace {

std::uint64_t find_members(const std::uint8_t* rows, const std::uint8_t* text, std::size_t size) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::uint8_t, ByteSet::kWindow> tag;
  const auto row_table = hn::LoadDup128(tag, rows);
  const auto bit_table =
      hn::Dup128VecFromValues(tag, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0);
  std::uint64_t found = 0;
  for (std::size_t at = 0; at < ByteSet::kWindow && at < size; at += hn::Lanes(tag)) {
    const auto bytes = hn::LoadN(tag, text + at, size - at);
    const auto row = hn::TableLookupBytes(row_table, hn::And(bytes, hn::Set(tag, 15)));
    const auto bit = hn::TableLookupBytes(bit_table, hn::ShiftRight<4>(bytes));
    const auto members = hn::Ne(hn::And(row, bit), hn::Zero(tag));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::And(members, hn::FirstN(tag, size - at)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    found |= bits << at;
  }
  return found;
}

}  // namespace
}  // namespace mrscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mrscope {

HWY_EXPORT(find_members);

std::uint64_t ByteSet::find_in(Bytes text) const {
  static const auto best = [] {
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    return HWY_DYNAMIC_POINTER(find_members);
  }();
  return best(rows_.data(), reinterpret_cast<const std::uint8_t*>(text.data()),
              std::min(text.size(), kWindow));
}

}  // namespace mrscope
#endif
