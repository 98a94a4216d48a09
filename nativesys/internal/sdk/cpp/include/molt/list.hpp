#pragma once

#include <initializer_list>

#include "detail/memory.hpp"

namespace molt {

// A contiguous sequence that can be a field. It copies as a value. Pointers into it are valid until it grows or the
// system returns.
template <class T> class List {
public:
    using value_type = T;

    constexpr List() noexcept = default;
    List(std::initializer_list<T> values) { assign(values.begin(), values.size()); }
    List(const List& other) { assign(other.data(), other.size()); }
    List(List&& other) noexcept { take(other); }
    constexpr ~List() {
        if (ref_.capacity == 0) return;
        clear();
        detail::release(&ref_);
    }

    List& operator=(const List& other) {
        if (this != &other) assign(other.data(), other.size());
        return *this;
    }
    List& operator=(List&& other) noexcept {
        if (this != &other) take(other);
        return *this;
    }

    constexpr std::size_t size() const noexcept { return ref_.size; }
    constexpr std::size_t capacity() const noexcept { return ref_.capacity; }
    constexpr bool empty() const noexcept { return ref_.size == 0; }

    T* data() noexcept { return at(ref_); }
    T* begin() noexcept { return at(ref_); }
    T* end() noexcept { return at(ref_) + ref_.size; }
    const T* data() const noexcept { return at(ref_); }
    const T* begin() const noexcept { return at(ref_); }
    const T* end() const noexcept { return at(ref_) + ref_.size; }

    // An index out of range is a fault.
    T& operator[](std::size_t index) noexcept { return *checked("List::operator[]", index); }
    T& front() noexcept { return *checked("List::front", 0); }
    T& back() noexcept { return *checked("List::back", size() - 1); }
    const T& operator[](std::size_t index) const noexcept { return *checked("List::operator[]", index); }
    const T& front() const noexcept { return *checked("List::front", 0); }
    const T& back() const noexcept { return *checked("List::back", size() - 1); }

    void push_back(const T& value) { append(value); }
    void push_back(T&& value) { append(static_cast<T&&>(value)); }
    void pop_back() noexcept {
        checked("List::pop_back", size() - 1)->~T();
        ref_.size--;
    }

    // These keep the order of the rest, and return the element after the last that they erase.
    T* erase(const T* position) { return erase(position, position + 1); }
    template <class Index, class = decltype(Index() % 1)> T* erase(Index index) {
        return erase(checked("List::erase", static_cast<std::size_t>(index)));
    }
    T* erase(const T* first, const T* last) {
        T* const items = data();
        const auto from = static_cast<std::size_t>(first - items), to = static_cast<std::size_t>(last - items);
        if (from > to || to > size()) detail::fail_index("List::erase", from > to ? from : to - 1, size());
        if (from != to) {
            for (std::size_t i = to; i < size(); i++) items[i - (to - from)] = static_cast<T&&>(items[i]);
            truncate(size() - (to - from));
        }
        return items + from;
    }

    void clear() noexcept { truncate(0); } // keeps its room
    void reserve(std::size_t count) {
        if (count > ref_.capacity) move_to(detail::allocate(&ref_, count, sizeof(T), alignof(T)));
    }
    void resize(std::size_t count) {
        reserve(count);
        for (T* const items = data(); ref_.size < count; ref_.size++) ::new (items + ref_.size) T{};
        truncate(count);
    }
    void resize(std::size_t count, T value) {
        reserve(count);
        for (T* const items = data(); ref_.size < count; ref_.size++) ::new (items + ref_.size) T(value);
        truncate(count);
    }

    bool operator==(const List& other) const {
        if (size() != other.size()) return false;
        for (std::size_t i = 0; i < size(); i++)
            if (!(data()[i] == other.data()[i])) return false;
        return true;
    }

private:
    T* at(const molt_ref& room) const noexcept { return static_cast<T*>(detail::address(&ref_, room.at)); }

    T* checked(const char* what, std::size_t index) const noexcept {
        if (index >= ref_.size) detail::fail_index(what, index, ref_.size);
        return at(ref_) + index;
    }

    void truncate(std::size_t count) noexcept {
        for (std::size_t i = count; i < ref_.size; i++) at(ref_)[i].~T();
        ref_.size = static_cast<uint32_t>(count);
    }

    // The value may be one of the list's own, so the new element is made before the old ones move.
    template <class Value> void append(Value&& value) {
        const bool full = ref_.size == ref_.capacity;
        const molt_ref room = full ? detail::allocate(&ref_, size() + 1, sizeof(T), alignof(T)) : ref_;
        ::new (at(room) + room.size) T(static_cast<Value&&>(value));
        if (full) move_to(room);
        ref_.size++;
    }

    // In the world the old bytes stay as they are, since a reader of events may be looking at them. Elsewhere a list
    // may hold any C++ type, which must be asked to move.
    [[gnu::noinline]] void move_to(molt_ref room) {
        if constexpr (!__is_trivially_copyable(T)) {
            if (!detail::in_world(&ref_)) {
                for (std::size_t i = 0; i < size(); i++) ::new (at(room) + i) T(static_cast<T&&>(data()[i]));
                clear();
            }
        }
        detail::relocate(&ref_, room, sizeof(T));
    }

    void assign(const T* values, std::size_t count) {
        clear();
        reserve(count);
        for (T* const items = data(); ref_.size < count; ref_.size++) ::new (items + ref_.size) T(values[ref_.size]);
    }

    // Contents change hands only within one heap.
    void take(List& other) noexcept {
        if (detail::in_world(&ref_) != detail::in_world(&other.ref_)) {
            clear();
            reserve(other.size());
            for (T& value : other) ::new (data() + ref_.size++) T(static_cast<T&&>(value));
            other.clear();
            return;
        }
        const molt_ref taken = other.ref_;
        other.ref_ = {};
        if (ref_.capacity != 0) {
            clear();
            detail::release(&ref_);
        }
        ref_ = taken;
    }

    molt_ref ref_{};
};

} // namespace molt
