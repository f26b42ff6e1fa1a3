#include "serve/form.hpp"

#include "support/support.hpp"

namespace judge::serve {
namespace {

using ::testing::Pair;

Form postedForm(const std::string& body, const std::string& type = "multipart/form-data; boundary=cut") {
  return Form({.method = "POST", .target = "/", .headers = {{"content-type", type}}, .body = body}, true);
}

std::string formPart(const std::string& parameters, const std::string& content) {
  return fmt::format("--cut\r\nContent-Disposition: form-data; {}\r\n\r\n{}\r\n", parameters, content);
}

TEST(Forms, DecodeThePathAndTheQuery) {
  const Form form({.target = "//a+b/c%2Fd%20%E4%B8%AD/?x=1+%2B%00%0D2=3&empty&x=second"});
  EXPECT_THAT(form.path, ElementsAre("a+b", "c/d 中"));
  EXPECT_THAT(form.fields, ElementsAre(Pair("empty", ""), Pair("x", std::string("1 +\0\r2=3", 8))));
  EXPECT_EQ(urlPart("a-b_c.~ +/?&\n中"), "a-b_c.~%20%2B%2F%3F%26%0A%E4%B8%AD");
}

TEST(Forms, IgnoreAMalformedCookieOfAnotherSite) {
  for (const std::string foreign :
       {"a=it\"s", "a=\"", "a=\"\\", "a=%zz", "nameless", "=", "a={\"b\":1, c}", "\xff=\xfe"}) {
    const Form form({.target = "/", .headers = {{"cookie", fmt::format("{0}; judge=00ff; {0}", foreign)}}});
    EXPECT_THAT(form.cookies, Contains(Pair("judge", "00ff"))) << foreign;
  }
}

TEST(Forms, TakeAFieldAsLargeAsTheBodyMayBe) {
  for (const std::size_t size : {300 * kKiB, kMaxBodyBytes - kKiB}) {
    const std::string code(size, 'x');
    EXPECT_TRUE(postedForm("code=" + code, "application/x-www-form-urlencoded")["code"] == code);
    EXPECT_TRUE(postedForm(formPart("name=\"code\"", code) + "--cut--\r\n")["code"] == code);
  }
}

TEST(Forms, KeepEveryByteAndTheNameOfAFile) {
  const std::string bytes("\r\n\r\n\0\xff\n--cut\r\r\n--cu\r\n", 21);
  const Form form = postedForm(formPart(R"(name="files"; filename="a+b; 50%25 中.c++")", bytes) +
                                   formPart(R"(name="files"; filename="")", "") +
                                   formPart(R"(FILENAME=empty.h; name=files)", "") +
                                   formPart(R"(name="input")", "1 2\r\n") + "--cut--",
                               R"(Multipart/Form-Data; charset=utf-8; boundary="cut")");
  ASSERT_EQ(form.uploads.size(), 2);
  EXPECT_EQ(form.uploads[0].name, "a+b; 50%25 中.c++");
  EXPECT_EQ(form.uploads[0].text, bytes);
  EXPECT_EQ(form.uploads[1].name, "empty.h");
  EXPECT_EQ(form.uploads[1].text, "");
  EXPECT_THAT(form.fields, ElementsAre(Pair("input", "1 2\r\n")));
}

TEST(Forms, RefuseWhatIsBrokenOrCutShort) {
  const std::string whole = formPart("name=a", "1") + formPart("name=b; filename=b.c", "int x;") + "--cut--";
  EXPECT_EQ(postedForm(whole).uploads.size(), 1);
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_THROW(postedForm(whole.substr(0, size)), HttpError) << size;
  EXPECT_THROW(postedForm(whole, "multipart/form-data"), HttpError);
  for (const char* parameters : {"", R"(name=a; filename="unclosed)"})
    EXPECT_THROW(postedForm(formPart(parameters, "1") + "--cut--"), HttpError) << parameters;

  std::string manyFields;
  for (int field = 0; field < 1000; ++field) manyFields += fmt::format("{}=&", field);
  for (const std::string& body : std::vector<std::string>{"a=%", "a=%4", "a=%zz", {"a=1\0b", 5}, manyFields})
    EXPECT_THROW(postedForm(body, ""), HttpError) << body;
}

}  // namespace
}  // namespace judge::serve
