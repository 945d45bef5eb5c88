#include "field.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "faults.h"

namespace nomads {

Field Field::operator[](std::string_view key) const {
    std::optional<Field> found = find(key);
    if (!found) fail(in_quotes(key), " is missing");
    return *found;
}

std::optional<Field> Field::find(std::string_view key) const {
    for (auto& [name, field] : entries())
        if (name == key && !field.is_null()) return std::move(field);
    return std::nullopt;
}

std::vector<std::pair<std::string, Field>> Field::entries() const {
    if (is_null()) return {};
    const auto* dict = table_->get_if<Table::Dict>();
    if (dict == nullptr) expected("names with values");
    std::vector<std::pair<std::string, Field>> fields;
    std::set<std::string> seen;
    for (const auto& [key, item] : *dict) {
        const std::string name = normalised(key);
        if (!seen.insert(name).second) fail(in_quotes(name), " is given twice");
        fields.emplace_back(name,
                            Field(item, path_ + (path_.empty() ? "" : ".") + printable(name)));
    }
    return fields;
}

void Field::allow_only(const Names& keys, std::string_view kind) const {
    Faults faults;
    faults.attempt_each([&] { return entries(); },
                        [&](const auto& entry) {
                            try {
                                index_of(kind, entry.first, keys);
                            } catch (const Error& error) {
                                rethrow(error, entry.second.path_);
                            }
                        });
    faults.throw_any();
}

std::vector<Field> Field::items(int most) const {
    const auto* list = table_->get_if<Table::List>();
    if (list == nullptr) expected("a list");
    if (std::ssize(*list) > most) fail("has ", list->size(), " entries, but the most is ", most);
    std::vector<Field> fields;
    for (const Table& item : *list)
        fields.emplace_back(item, concat(path_, "[", fields.size(), "]"));
    return fields;
}

int Field::integer(int least, int most) const {
    const std::optional<double> value = as_number();
    if (!value || *value != std::floor(*value) || *value < least || *value > most)
        expected(concat("a whole number from ", least, " to ", most));
    return static_cast<int>(*value);
}

double Field::number(double least, double most) const {
    const std::optional<double> value = as_number();
    if (!value || !(*value >= least && *value <= most))
        expected(concat("a number from ", least, " to ", most));
    return *value;
}

bool Field::boolean() const {
    if (const auto* value = table_->get_if<bool>()) return *value;
    if (const std::optional<double> value = as_number(); value == 0 || value == 1)
        return value == 1;
    if (const auto* text = table_->get_if<std::string>()) {
        const std::string answer = normalised(*text);
        if (answer == "true" || answer == "yes" || answer == "on") return true;
        if (answer == "false" || answer == "no" || answer == "off") return false;
    }
    expected("true or false");
}

std::string Field::word() const {
    const auto* text = table_->get_if<std::string>();
    if (text == nullptr) expected("a name");
    return normalised(*text);
}

int Field::choice(std::string_view kind, std::span<const std::string> choices) const {
    std::string name = word();
    if (const std::string hyphenated = joined(words_of(name), "-");
        std::ranges::count(choices, hyphenated) > 0)
        name = hyphenated;
    return blame([&] { return index_of(kind, name, choices); });
}

void Field::rethrow(const Error& error, const std::string& culprit) const {
    ErrorFacts facts = facts_of(error);
    if (facts.field.empty()) facts.field = culprit;
    throw DetailedError(concat(path_, path_.empty() ? "" : ": ", error.what()), std::move(facts));
}

std::optional<double> Field::as_number() const {
    if (const auto* whole = table_->get_if<std::int64_t>()) return static_cast<double>(*whole);
    if (const auto* real = table_->get_if<double>()) return *real;
    const auto* text = table_->get_if<std::string>();
    if (text == nullptr) return std::nullopt;
    std::string digits = normalised(*text);
    std::erase(digits, '_');
    // std::from_chars reads no double in libc++ before release 20, and strtod follows the locale.
    std::istringstream reader(digits);
    reader.imbue(std::locale::classic());
    double value = 0;
    const bool decimal = digits.find_first_not_of("0123456789.e+-") == std::string::npos;
    return decimal && reader >> value && reader.eof() ? std::optional(value) : std::nullopt;
}

void Field::expected(std::string_view what) const {
    const auto* real = table_->get_if<double>();  // JSON has no way to write nan or inf
    fail("expected ", what, ", not ",
         real != nullptr ? concat(*real) : printable(to_json(*table_)));
}

}  // namespace nomads
