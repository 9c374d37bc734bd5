#include "edits/remote_loads.h"

#include <gtest/gtest.h>

namespace ibid {
namespace {

TEST(RemoteLoads, FindsEachWithAllOfItsAddress) {
  for (const std::string text : {
           "![a](https://h/SECRET)",
           "![a](\n<//h/a SECRET> 'title')",
           "![a](ht&#116;ps&colon;//h/SECRET)",
           "![a](https\\://h/(SECRET))",
           "![a [b] `]`](http:h?SECRET)",
           "![[a]](https://h/SECRET)",
           "[![a](https://h/SECRET)](b.md)",
           "![a][R  x]\n\n[r x]:\n  https://h/SECRET",
           "> ![r]\r\n>\r\n> [r]:\r\n> <https://h/SECRET>",
           "```\n![](https://h/SECRET)\n```",
           "<IMG alt='>' SRC = https://h/SECRET>",
           "<img/src=\"ht\ntps://h/SECRET\"",
           "> <img\n> src='\\\\h/SECRET'>",
           "`<a b='` <img src=//h/SECRET> '>",
           "<img srcset='a.png 1x, //h/SECRET 2x'>",
           "<link title='<a ' href=//h/SECRET>",
           "<svg><image xlink:href='https://h/SECRET'/></svg>",
           "<base href='//h/'><img src=SECRET>",
           "<meta http-equiv=refresh content='0;url=https://h/SECRET'>",
           "<iframe src='data:text/html,SECRET'>",
           "<p style='background:url(//h/SECRET)'>",
           "<style>@import '\\2f\\2fh/SECRET';</style>",
           "<link rel=stylesheet href=SECRET.css>",
           "p { background: url(https://h/SECRET) }",
           "<b onclick='go(SECRET)'>",
           "<script>go(SECRET)</script>",
           "````dataviewjs\n/*\n```\n*/go(SECRET)\n````",
           "<%* go(SECRET) %>",
           "{{video https://h/SECRET}}",
           "[:img {:src \"https://h/SECRET\"}]",
           "[[https://h/SECRET.png]]",
           "---\nbanner: https://h/SECRET\n---\n",
           R"({"nodes":[{"type":"link","url":"https:\/\/h\/SECRET"}]})",
           R"j({"nodes":[{"text":"\u0021[](https://h/SECRET)"}]})j",
       }) {
    std::string other = text;
    other.replace(other.find("SECRET"), 6, "SECRETS");
    EXPECT_NE(remote_loads(text), remote_loads(other)) << text;
  }
}

TEST(RemoteLoads, PassesLinksAndOwnPictures) {
  EXPECT_TRUE(
      remote_loads("[a](https://h) <https://h> https://h/a.png <a href='https://h'>a</a> "
                   "![](R&D/a.png) ![](/a.png) ![[a.png\\|30]] [b](https://h) <img src=../a.png> "
                   "![](data:image/png;base64,AAAA) vec![1] a <b, `<script>` and dataviewjs [c]\n\n"
                   "[c]: https://h\nsource: https://h")
          .empty());
}

TEST(RemoteLoads, CountsWhatWouldTakeLongToCheck) {
  for (const char* piece : {"<a ", "![`", "![](", "<script", "{{"}) {
    std::string text;
    while (text.size() < 20'000) text += piece;
    EXPECT_FALSE(remote_loads(text).empty()) << piece;
  }
}

}  // namespace
}  // namespace ibid
