// A reference to a value of one of many types. A std::variant would do the same, and add a third to
// the time that the engine takes to compile.
#pragma once

#include <cstddef>
#include <utility>

namespace gpulearn::detail::sim {

template <class Type, std::size_t Number>
struct Numbered {};

template <class Numbers, class... Types>
struct AllNumbered;
template <std::size_t... Numbers, class... Types>
struct AllNumbered<std::index_sequence<Numbers...>, Types...> : Numbered<Types, Numbers>... {};

template <class... Types>
class OneOf {
 public:
  // The value must outlive this.
  template <class Type>
  OneOf(const Type& value)
      : number_(number_of<Type>(AllNumbered<std::index_sequence_for<Types...>, Types...>{})),
        value_(&value) {}

  // Calls `visitor` with the value, as the type that it has.
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    static constexpr void (*calls[])(const Visitor&, const void*) = {call<Visitor, Types>...};
    calls[number_](visitor, value_);
  }

 private:
  template <class Type, std::size_t Number>
  static constexpr std::size_t number_of(Numbered<Type, Number> /*base*/) {
    return Number;
  }

  template <class Visitor, class Type>
  static void call(const Visitor& visitor, const void* value) {
    visitor(*static_cast<const Type*>(value));
  }

  std::size_t number_;
  const void* value_;
};

}  // namespace gpulearn::detail::sim
