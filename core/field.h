// Reads a Table that a person wrote. Every complaint starts with the path to the field, as in
// "tribes[1].huts[2]: there is no hex c9". Keys and words match in any letter case, and numbers
// and booleans may come as text. A Field points into its Table, which must outlive it.
#pragma once

#include <optional>

#include "error.h"
#include "table.h"
#include "text.h"

namespace nomads {

class Field {
  public:
    explicit Field(const Table& table, std::string path = "")
        : table_(&table), path_(std::move(path)) {}
    explicit Field(Table&&, std::string = "") = delete;

    const Table& table() const { return *table_; }
    bool is_null() const { return table_->get_if<std::nullptr_t>() != nullptr; }

    // Dicts. A null field reads as an empty dict, and a null entry as a missing one.
    Field operator[](std::string_view key) const;
    std::optional<Field> find(std::string_view key) const;
    std::vector<std::pair<std::string, Field>> entries() const;  // keys normalised, and distinct
    void allow_only(const Names& keys, std::string_view kind = "key") const;

    std::vector<Field> items(int most) const;
    std::vector<Field> items_at(std::string_view key, int most) const {  // none if it is missing
        const std::optional<Field> list = find(key);
        return list ? list->items(most) : std::vector<Field>{};
    }

    int integer(int least, int most) const;
    double number(double least, double most) const;
    bool boolean() const;
    std::string word() const;  // normalised
    int choice(std::string_view kind, std::span<const std::string> choices) const;

    template <class... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        rethrow(Error(concat(parts...)), path_);
    }

    // Runs `read`, and puts the path before any Error that it throws.
    auto blame(auto read) const {
        try {
            return read();
        } catch (const Error& error) {
            rethrow(error, path_);
        }
    }

  private:
    // Throws the error with this path before its message, and `culprit` as its field.
    [[noreturn]] void rethrow(const Error& error, const std::string& culprit) const;
    std::optional<double> as_number() const;
    [[noreturn]] void expected(std::string_view what) const;

    const Table* table_;
    std::string path_;
};

}  // namespace nomads
