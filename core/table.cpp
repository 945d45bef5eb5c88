#include "table.h"

#include <nlohmann/json.hpp>
#include <set>

#include "error.h"
#include "text.h"

namespace nomads {
namespace {

using Json = nlohmann::ordered_json;

Table table_of(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX)
        return json.get<double>();
    if (json.is_number_integer()) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();
    if (json.is_string()) return json.get<std::string>();
    if (json.is_array()) {
        Table::List list;
        for (const Json& item : json) list.push_back(table_of(item));
        return list;
    }
    if (json.is_object()) {
        Table::Dict dict;
        for (const auto& entry : json.items())
            dict.emplace_back(entry.key(), table_of(entry.value()));
        return dict;
    }
    return nullptr;
}

struct JsonOf {
    Json operator()(const auto& scalar) const { return scalar; }
    Json operator()(const Table::List& list) const {
        Json json = Json::array();
        for (const Table& item : list) json.push_back(std::visit(*this, item.value()));
        return json;
    }
    Json operator()(const Table::Dict& dict) const {
        Json json = Json::object();
        for (const auto& [key, item] : dict) json[key] = std::visit(*this, item.value());
        return json;
    }
};

}  // namespace

Table::Table(const Table& other) = default;
Table::Table(Table&& other) noexcept = default;
Table& Table::operator=(const Table& other) = default;
Table& Table::operator=(Table&& other) noexcept = default;
Table::~Table() = default;
bool Table::operator==(const Table& other) const { return value_ == other.value_; }

Table& Table::operator[](std::string_view key) {
    if (get_if<std::nullptr_t>() != nullptr) value_ = Dict{};
    Dict& dict = std::get<Dict>(value_);
    for (auto& [name, item] : dict)
        if (name == key) return item;
    return dict.emplace_back(key, nullptr).second;
}

Table parse_json(std::string_view text) {
    std::vector<std::set<std::string>> keys;  // of each open object
    const auto guard = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        require(depth <= Table::MaxDepth, "the JSON is nested more than ", Table::MaxDepth,
                " deep");
        if (event == Json::parse_event_t::object_start) keys.emplace_back();
        if (event == Json::parse_event_t::object_end) keys.pop_back();
        if (event == Json::parse_event_t::key && !keys.back().insert(parsed).second)
            fail("the key ", in_quotes(parsed.get<std::string>()), " is given twice");
        return true;
    };
    try {
        return table_of(Json::parse(text, guard));
    } catch (const Json::exception& error) {
        const std::string_view reason = error.what();
        fail("not valid JSON: ", printable(reason.substr(reason.find(']') + 2)));
    }
}

std::string to_json(const Table& table) {
    return std::visit(JsonOf{}, table.value()).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace nomads
