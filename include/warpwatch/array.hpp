// Owning arrays. They start zeroed, so no page is first touched inside a timed region, and throw
// OutOfMemory before a request can drive the host into swap.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace warpwatch {

enum class Memory { device, pinned, pageable };

namespace detail {
void* allocate(Memory memory, std::size_t count, std::size_t element_bytes);
void release(Memory memory, void* data) noexcept;
void require_host_memory(std::size_t bytes);
void copy(Memory memory, void* to, const void* from, std::size_t bytes);
void poison(Memory memory, void* data, std::size_t bytes);
}  // namespace detail

template <class T, Memory memory>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array() = default;
  explicit Array(std::size_t size)
      : data_(static_cast<T*>(detail::allocate(memory, size, sizeof(T))), Release{size}) {}
  explicit Array(const std::vector<T>& values) : Array(values.size()) {
    detail::copy(memory, data(), values.data(), bytes());
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  operator T*() const { return data(); }
  [[nodiscard]] std::size_t size() const { return data_ ? data_.get_deleter().size : 0; }
  [[nodiscard]] std::size_t bytes() const { return size() * sizeof(T); }

  // Waits for the GPU first, unless the array is pageable.
  [[nodiscard]] std::vector<T> to_host() const {
    detail::require_host_memory(bytes());
    std::vector<T> values(size());
    detail::copy(memory, values.data(), data(), bytes());
    return values;
  }

 private:
  struct Release {
    std::size_t size;
    void operator()(T* data) const { detail::release(memory, data); }
  };
  std::unique_ptr<T, Release> data_{nullptr, Release{0}};
};

template <class T>
using DeviceArray = Array<T, Memory::device>;

// Kernels can read and write it in place.
template <class T>
using PinnedArray = Array<T, Memory::pinned>;

template <class T>
using HostArray = Array<T, Memory::pageable>;

}  // namespace warpwatch
