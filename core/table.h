// Plain data in the shape of JSON: positions, options and components travel in this form.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace nomads {

class Table {
  public:
    using List = std::vector<Table>;
    using Dict = std::vector<std::pair<std::string, Table>>;  // keeps its order
    using Value = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, List, Dict>;

    static constexpr int MaxDepth = 16;

    // Implicit, so that a table can be written as a literal: Table::Dict{{"round", 3}}.
    Table(std::nullptr_t = nullptr) {}
    Table(bool value) : value_(value) {}
    Table(std::integral auto value) : value_(static_cast<std::int64_t>(value)) {}
    Table(double value) : value_(value) {}
    Table(const char* value) : value_(std::string(value)) {}
    Table(std::string_view value) : value_(std::string(value)) {}
    Table(std::string value) : value_(std::move(value)) {}
    Table(List value) : value_(std::move(value)) {}
    Table(Dict value) : value_(std::move(value)) {}
    template <class T>
    Table(const std::vector<T>& items) : value_(List(items.begin(), items.end())) {}

    // Out of line, since the recursive variant is slow to compile.
    Table(const Table& other);
    Table(Table&& other) noexcept;
    Table& operator=(const Table& other);
    Table& operator=(Table&& other) noexcept;
    ~Table();
    bool operator==(const Table& other) const;

    const Value& value() const { return value_; }
    template <class T>
    const T* get_if() const {
        return std::get_if<T>(&value_);
    }

    // The entry of a dict, which is added if it is missing. A null table becomes a dict.
    Table& operator[](std::string_view key);

  private:
    Value value_;
};

// Throws an Error with the line and column, also for a repeated key or nesting past MaxDepth.
Table parse_json(std::string_view text);
std::string to_json(const Table& table);

}  // namespace nomads
