#include "base/csv.hpp"

#include "support/support.hpp"

namespace judge {
namespace {

Sheet sheetOfBytes(const std::string& bytes, const std::string& encoding = "") {
  const TempFolder folder;
  writeFile(folder.path() / "sheet.csv", bytes);
  return readSheet(folder.path() / "sheet.csv", encoding);
}

TEST(Csv, ReadsEachStyleAndWritesItBack) {
  for (const std::string& bytes :
       std::vector<std::string>{"name,id\n\"姓, 名\",007\n", "name;id\r\n姓, 名;007\r\n",
                                "\xef\xbb\xbfname|id\n姓, 名|007\n", "sep=;\r\nname;id\r\n姓, 名;007\r\n",
                                encodeText("name\tid\r\n姓, 名\t007\r\n", {"UTF-16LE", true}),
                                encodeText("name;id\n姓, 名;007\n", {"GBK"})}) {
    const Sheet sheet = sheetOfBytes(bytes, "GBK");
    ASSERT_EQ(sheet.rows.size(), 2) << bytes;
    EXPECT_THAT(sheet.rows[1].cells, ElementsAre("姓, 名", "007"));
    EXPECT_EQ(formatSheet(sheet), bytes);
  }
}

TEST(Csv, RefusesAnEncodingThatIsNotSure) {
  EXPECT_THAT(operatorErrorOf([] { sheetOfBytes("name\nRen\xe9\n"); }),
              testing::AllOf(HasSubstr("sheet.csv: "), HasSubstr("encoding:")));
}

TEST(Csv, KnowsTheLineOfEachRow) {
  const Sheet sheet = sheetOfBytes("a,\"two\nlines\"\n\n b ,\"say \"\"c\"\"\"");
  ASSERT_EQ(sheet.rows.size(), 2);
  EXPECT_EQ(sheet.rows[1].line, 4);
  EXPECT_EQ(sheet.rows[1].at(0), "b");
  EXPECT_EQ(sheet.rows[1].at(1), "say \"c\"");
  EXPECT_EQ(sheet.rows[1].at(2), "");
}

TEST(Csv, RefusesWhatItWouldMisread) {
  EXPECT_THAT(operatorErrorOf([] { sheetOfBytes("a,b\nc,\"d\ne,f\n"); }),
              HasSubstr("sheet.csv:2: a quote opens"));
  EXPECT_THAT(operatorErrorOf([] { sheetOfBytes("PK\3\4workbook"); }), HasSubstr("save it as CSV"));
}

TEST(Csv, StopsAtItsLimits) {
  const auto faultOf = [](const std::string& row, int count) {
    std::string bytes;
    for (int i = 0; i < count; ++i) bytes += row;
    return operatorErrorOf([&] { sheetOfBytes(bytes); });
  };
  EXPECT_THAT(faultOf(std::string(8'000'000, ','), 1),
              HasSubstr("sheet.csv:1: this row is over the limit of 16384"));
  EXPECT_THAT(faultOf(std::string(9'999, ',') + "\n", 800),
              HasSubstr("sheet.csv:201: the sheet is over the limit"));
  EXPECT_THAT(faultOf("a\n", 200'001), HasSubstr("sheet.csv:200001: the sheet is over the limit"));
}

}  // namespace
}  // namespace judge
