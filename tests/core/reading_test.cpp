// Reading what people wrote: text, JSON tables and their fields.
#include "core/field.h"
#include "tests/support/errors.h"

namespace nomads {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Text, WordsIgnoreCaseAndEveryKindOfSpace) {
    EXPECT_THAT(words_of("\ufeff Hut\t\u00a0C3\r\n"), ElementsAre("hut", "c3"));
    EXPECT_THAT(words_of(" \u3000 "), ElementsAre());
    EXPECT_EQ(normalised("  Column\u202f 4 "), "column 4");
}

TEST(Text, SplitKeepsEmptyPartsSoThatJoinedUndoesIt) {
    EXPECT_THAT(split("a--b-", '-'), ElementsAre("a", "", "b", ""));
    EXPECT_EQ(joined(split("a--b-", '-'), "-"), "a--b-");
}

TEST(Text, PrintableKeepsLettersAndReplacesControls) {
    EXPECT_EQ(printable("caf\u00e9 \U0001f3b2"), "caf\u00e9 \U0001f3b2");
    EXPECT_EQ(printable("\x1b[2J\n\x7f"), "\ufffd[2J\ufffd\ufffd");
}

TEST(Text, PrintableReplacesBrokenUtf8) {
    // Cut short, overlong, a surrogate, past the last code point, and a C1 control.
    for (const std::string_view bytes :
         {"\xe2\x82", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xc2\x9b"}) {
        std::string replaced;
        for (std::size_t i = 0; i < bytes.size(); ++i) replaced += "\ufffd";
        EXPECT_EQ(printable(bytes), replaced);
    }
}

TEST(Text, ALongQuoteIsCutShort) {
    const std::string quote = in_quotes(std::string(100'000, 'x'));
    EXPECT_LT(quote.size(), 200U);
    EXPECT_THAT(quote, testing::EndsWith("x...\""));
}

TEST(Text, AnUnknownNameGetsTheNearestOrElseTheChoices) {
    const Names foods = {"barley", "grape", "salt"};
    EXPECT_EQ(index_of("food", "salt", foods), 2);
    EXPECT_ERROR(index_of("food", "garpe", foods), "there is no food garpe (did you mean grape?)");
    EXPECT_ERROR(index_of("food", "fig", foods), "(choose from barley, grape, salt)");
    EXPECT_ERROR(index_of("food", "", foods), "there is no food \"\"");
    EXPECT_EQ(hint("fig", Names(100, "barley")), "");
}

TEST(Table, JsonComesBackWithItsTypesAndOrder) {
    const std::string json = R"({"z":[1,-2.5,true,null,"a\"b"],"a":{},"n":9007199254740993})";
    const Table table = Table::Dict{{"z", Table::List{1, -2.5, true, nullptr, "a\"b"}},
                                    {"a", Table::Dict{}},
                                    {"n", 9007199254740993}};
    EXPECT_EQ(parse_json(json), table);
    EXPECT_EQ(to_json(table), json);
}

TEST(Table, IndexingAddsAnEntryOnce) {
    Table table;
    table["tribe"]["huts"] = 3;
    table["tribe"]["huts"] = 4;
    EXPECT_EQ(to_json(table), R"({"tribe":{"huts":4}})");
}

TEST(Table, BadJsonIsRefusedWithItsCause) {
    EXPECT_ERROR(parse_json("{\n\"a\": }"), "line 2");
    EXPECT_ERROR(parse_json(""), "not valid JSON");
    EXPECT_ERROR(parse_json("1e999"), "not valid JSON");
    EXPECT_ERROR(parse_json(R"({"a":{"b":1},"a":2})"), "\"a\" is given twice");
    EXPECT_ERROR(parse_json(std::string(1'000'000, '[')), "nested more than");
}

TEST(Table, OneKeyMayServeInSeveralObjects) {
    EXPECT_NO_THROW(parse_json(R"({"a":{"a":1,"b":1},"b":[{"a":1},{"a":2}]})"));
}

TEST(Field, ReadsValuesAsPeopleTypeThem) {
    const Table table =
        parse_json(R"({" Round ":"1_000","C":"0.5","on":"Yes","off":0,"w":" A  b"})");
    const Field root(table);
    EXPECT_EQ(root["round"].integer(0, 1000), 1000);
    EXPECT_EQ(root["c"].number(0, 1), 0.5);
    EXPECT_TRUE(root["on"].boolean());
    EXPECT_FALSE(root["off"].boolean());
    EXPECT_EQ(root["w"].choice("pair", Names{"a a", "a b"}), 1);
}

TEST(Field, AComplaintBeginsWithThePath) {
    const Table table = parse_json(R"({"tribes":[{},{"huts":["c1","c9"]}]})");
    const Field hut = Field(table)["tribes"].items(4)[1]["huts"].items(4)[1];
    EXPECT_ERROR(hut.choice("hex", Names{"c1"}),
                 "tribes[1].huts[1]: there is no hex c9 (did you mean c1?)");
}

ErrorFacts facts_thrown_by(auto read) {
    try {
        read();
    } catch (const Error& error) {
        return facts_of(error);
    }
    return {};
}

TEST(Field, AComplaintCarriesItsFacts) {
    const Table table = parse_json(R"({"tribes":[{"hut":"c9"}]})");
    const Field tribe = Field(table)["tribes"].items(4)[0];
    EXPECT_THAT(facts_thrown_by([&] { tribe["hut"].choice("hex", Names{"c1"}); }),
                FieldsAre("there is no hex c9 (did you mean c1?)", "tribes[0].hut", "c9", "c1"));
    EXPECT_THAT(
        facts_thrown_by([&] { tribe.allow_only({"huts"}); }),
        FieldsAre("there is no key hut (did you mean huts?)", "tribes[0].hut", "hut", "huts"));
    EXPECT_THAT(facts_thrown_by([&] { tribe.fail("it is empty"); }),
                FieldsAre("it is empty", "tribes[0]", "", ""));
}

TEST(Error, APlaceGoesBeforeTheMessageAndLeavesTheFacts) {
    const DetailedError error("c: too big", {"too big", "c", "", ""});
    EXPECT_ERROR(fail_within("agent", error), "agent: c: too big");
    EXPECT_THAT(facts_thrown_by([&] { fail_within("agent", error); }),
                FieldsAre("too big", "c", "", ""));
}

TEST(Field, ANullEntryIsMissing) {
    const Table table = parse_json(R"({"player":null})");
    EXPECT_FALSE(Field(table).find("player"));
    EXPECT_ERROR(Field(table)["player"], "\"player\" is missing");
}

TEST(Field, NoOtherValuePassesForAWholeNumberInRange) {
    for (const Table& value : Table::List{2.5, -1, 10, 1e300, "3x", "nan", "", true, nullptr})
        EXPECT_ERROR(Field(value, "n").integer(0, 9), "n: expected a whole number from 0 to 9");
    const Table nan = std::numeric_limits<double>::quiet_NaN();
    EXPECT_ERROR(Field(nan).number(0, 1), "expected a number from 0 to 1, not nan");
}

TEST(Field, TheWrongShapeIsRefused) {
    const Table list = Table::List{1, 2, 3};
    const Table dict = Table::Dict{{"huts", 1}};
    const Table twice = Table::Dict{{"huts", 1}, {"Huts", 2}};
    EXPECT_ERROR(Field(list).items(2), "has 3 entries, but the most is 2");
    EXPECT_ERROR(Field(list).entries(), "expected names with values, not [1,2,3]");
    EXPECT_ERROR(Field(list).word(), "expected a name");
    EXPECT_ERROR(Field(list).boolean(), "expected true or false");
    EXPECT_ERROR(Field(dict).items(2), "expected a list");
    EXPECT_ERROR(Field(dict).allow_only({"hats"}), "there is no key huts (did you mean hats?)");
    EXPECT_ERROR(Field(twice).entries(), "\"huts\" is given twice");
}

}  // namespace
}  // namespace nomads
