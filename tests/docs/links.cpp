// The scripts that make the site and check its links. None of this needs Doxygen.
#include "support/command.hpp"
#include "support/says.hpp"

namespace {

using testing::HasSubstr;

Outcome run_script(const char* name, std::vector<std::string> definitions) {
  definitions.insert(definitions.begin(), CMAKE_PATH);
  definitions.insert(definitions.end(), {"-P", source_dir / "docs/site" / name});
  return run(definitions);
}

TEST(Docs, LinkOnlyToFilesAndHeadingsThatExist) {
  const Outcome outcome = run_script("pages.cmake", {"-DROOT=" + source_dir.string()});
  EXPECT_EQ(outcome.status, 0) << outcome.output;
}

TEST(Pages, AreRefusedForAMissingFileHeadingOrPicture) {
  const Folder root;
  root.write("README.md",
             "# Top\n[a](docs/a.md#two-words) [b](docs/gone.md) [over two\nlines](docs/a.md#code)\n"
             "![c](gone.png) `f[i](unread)`\n");
  root.write("docs/a.md", "# A\n## Two `words`?\n```sh\n# code\nf[i](unread)\n```\n");
  const Outcome outcome = run_script("pages.cmake", {"-DROOT=" + root / ""});
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, Says("docs/gone.md", "docs/a.md#code", "gone.png"));
  EXPECT_THAT(outcome.output, Not(AnyOf(HasSubstr("two-words"), HasSubstr("unread"))));
}

TEST(Pages, ThatNobodyListedFollowTheOthers) {
  const Folder root;
  root.write("README.md", "# Top\n");
  root.write("docs/added.md", "# Added\nSee [it](guide.md#a-step); `a[0];`\n");
  root.write("docs/guide.md", "# Guide\n## A step\n");
  ASSERT_EQ(run_script("pages.cmake", {"-DROOT=" + root / "", "-DSTAGE=" + root / "out"}).status,
            0);
  EXPECT_THAT(read_file(root / "out/102-guide.md"), HasSubstr("## A step {#guide-a-step}"));
  EXPECT_THAT(read_file(root / "out/103-added.md"),
              HasSubstr("<a href=\"guide.html#guide-a-step\">it</a>; `a[0];`"));
}

TEST(Site, IsRefusedForAMissingPageAnchorOrPicture) {
  const Folder html;
  html.write("a.html", R"(<a id="here" href="#here"></a> <a href="gone.html"></a>
                          <a href="a.html#lost"></a> <img src="gone.png"/>)");
  html.write("tree.js", R"([ "Title", "unlisted.html", null ])");
  html.write("classx.html", "detail::Hidden");
  const Outcome outcome = run_script("finish.cmake", {"-DHTML=" + html / ""});
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output,
              Says("gone.html", "a.html#lost", "gone.png", "unlisted.html", "detail::Hidden"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("#here")));
}

}  // namespace
