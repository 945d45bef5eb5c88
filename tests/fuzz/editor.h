// Turns a fuzzer's bytes into a few edits of a sound table. Most results are nearly right, so they
// reach checks that random text never would.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <limits>

#include "core/table.h"

namespace nomads::fuzz {

class Editor {
  public:
    // Edits borrow their parts from `donor`, a table of the same kind.
    Editor(FuzzedDataProvider& bytes, const Table& donor) : bytes_(bytes) { collect(donor); }

    Table edited(Table table) {
        for (int edits = bytes_.ConsumeIntegralInRange(1, 6); edits > 0; --edits)
            table = edited_within(table, "");
        return table;
    }

  private:
    using Entry = std::pair<std::string, Table>;

    void collect(const Table& table, const std::string& key = "") {
        parts_.emplace_back(key, &table);
        if (const auto* list = table.get_if<Table::List>())
            for (const Table& item : *list) collect(item, key);
        if (const auto* dict = table.get_if<Table::Dict>())
            for (const auto& [name, item] : *dict) collect(item, name);
    }

    std::size_t below(std::size_t n) {
        return bytes_.ConsumeIntegralInRange<std::size_t>(0, n - 1);
    }

    // A part of the donor that has the same type and lies under the same key, if there is one.
    Table counterpart(const Table& table, const std::string& key) {
        std::vector<const Table*> alike;
        for (const auto& [name, part] : parts_)
            if (name == key && part->value().index() == table.value().index())
                alike.push_back(part);
        return alike.empty() ? Table() : *alike[below(alike.size())];
    }

    Table replacement(const Table& table, const std::string& key) {
        const auto* number = table.get_if<std::int64_t>();
        const auto* text = table.get_if<std::string>();
        switch (below(8)) {
            case 0: return counterpart(table, key);
            case 1: return *parts_[below(parts_.size())].second;
            case 2: return number ? Table(*number % 1000 + 1) : Table(bytes_.ConsumeBool());
            case 3: return number ? Table(*number % 1000 - 1) : Table();
            case 4: return bytes_.ConsumeIntegral<std::uint8_t>();
            case 5:
                return (text ? text->substr(0, below(9)) : "") +
                       bytes_.ConsumeRandomLengthString(20);
            case 6: return bytes_.ConsumeIntegral<std::int64_t>();
            default:
                return bytes_.PickValueInArray(
                    {0.5, -1e300, Limits::infinity(), Limits::quiet_NaN()});
        }
    }

    Table edited_within(const Table& table, const std::string& key) {
        if (below(8) == 7) return replacement(table, key);
        if (const auto* list = table.get_if<Table::List>(); list && !list->empty())
            return edited_items(*list, [&](Table& item) { item = edited_within(item, key); });
        if (const auto* dict = table.get_if<Table::Dict>(); dict && !dict->empty())
            return edited_items(*dict, [&](Entry& entry) {
                if (below(16) == 15) entry.first = parts_[below(parts_.size())].first;
                entry.second = edited_within(entry.second, entry.first);
            });
        return replacement(table, key);
    }

    template <class Item>
    Table edited_items(std::vector<Item> items, const auto& edit) {
        const std::size_t index = below(items.size());
        switch (below(8)) {
            case 7: items.erase(items.begin() + index); break;
            case 6: items.insert(items.end(), 1 + below(70), Item(items[index])); break;
            case 5: std::swap(items[index], items[below(items.size())]); break;
            case 4: edit(items.emplace_back(Item(items[index]))); break;
            default: edit(items[index]);
        }
        return items;
    }

    using Limits = std::numeric_limits<double>;

    FuzzedDataProvider& bytes_;
    std::vector<std::pair<std::string, const Table*>> parts_;
};

}  // namespace nomads::fuzz
