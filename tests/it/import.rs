//! `import`: which fences become steps, where the prose goes, and what is said about the rest.

use proptest::prelude::*;
use pulldown_cmark::{Event, Parser};
use shaderstep::{diagnostic::Source, lesson::Lesson, publish::import};

use crate::workspace::{RAMP, Workspace};

fn fence(language: &str, content: &str) -> String {
    format!("```{language}\n{content}```\n")
}

fn change(name: &str, old: &str, new: &str) -> String {
    format!("- float {name} = {old};\n+ float {name} = {new};\n")
}

fn ramp(gain: &str, blue: &str) -> String {
    RAMP.replace("gain = 1.0", &format!("gain = {gain}")).replace("blue = 0.0", &format!("blue = {blue}"))
}

/// The lesson, its file, and what the command said.
fn imported(article: &str) -> (Lesson, String, String) {
    let work = Workspace::with(&[("post.md", article)]);
    let said = work.run("import post.md -o post.toml", 0).stderr;
    (work.lesson("post.toml"), work.read("post.toml"), said)
}

#[test]
fn an_article_becomes_a_lesson_that_is_pleasant_to_edit() {
    let article = [
        "---\ntitle: \"Ramps\"\nauthor: Someone\n---\n\nWelcome to [the site][home].\n\n## The *first* ramp\n\nIt's a \\ ramp:\n",
        &fence("cpp", RAMP),
        "Press <kbd>Run</kbd>. <img src=\"a.png\" alt=\"A ramp\"> x<sup>2</sup> <a href=\"b.html\">More</a>\n\n<!-- check this -->\n\n## Dimmer\n\nOne line matters:\n",
        &fence("glsl", "float gain = 0.5;\n"),
        "In full:\n",
        &fence("", &ramp("0.5", "0.0")),
        "Or, '''quoted''':\n",
        &fence("diff", &change("gain", "1.0", "2.0")),
        "The end.\n\n[home]: https://example.invalid\n",
    ];
    let expected = r#"# author: Someone
format = 1
title = "Ramps"

# check this
[[steps]]
id = "the-first-ramp"
title = "The first ramp"
text = '''
Welcome to [the site][home].

It's a \ ramp:

Press `Run`. ![A ramp](a.png) x^2 [More](b.html)

[home]: https://example.invalid
'''
code = '''
RAMP'''

[[steps]]
id = "dimmer"
title = "Dimmer"
text = '''
One line matters:

```glsl
float gain = 0.5;
```

In full:
'''
diff = '''
  void mainImage(out vec4 color, in vec2 at) {
      vec2 uv = at / iResolution.xy;
-     float gain = 1.0;
+     float gain = 0.5;
      float blue = 0.0;
      color = vec4(uv * gain, blue, 1.0);
'''

[[steps]]
id = "dimmer-2"
from = "the-first-ramp"
title = "Dimmer (2)"
text = """
Or, '''quoted''':

The end.

[home]: https://example.invalid
"""
diff = '''
- float gain = 1.0;
+ float gain = 2.0;
'''
"#;
    let work = Workspace::with(&[("post.md", &article.join("\n"))]);
    image::RgbImage::new(2, 2).save(work.path("a.png")).unwrap();
    let (said, toml) = (work.run("import post.md -o post.toml", 0).stderr, work.read("post.toml"));
    assert_eq!((toml, &*said), (expected.replace("RAMP", RAMP), "Wrote 3 steps to post.toml\n"));
}

#[test]
fn a_diff_takes_the_nearest_step_that_fits_unless_a_comment_says() {
    let blue = |new| fence("diff", &change("blue", "0.0", new));
    let start = [fence("glsl", RAMP), fence("diff", &change("gain", "1.0", "0.5")), blue("0.1"), blue("0.2")].concat();
    for comment in [
        "step id=\"last\" from=\"step-1\"",
        "id: last, from: step-1",
        "shaderstep: id='last' from=step-1",
        "\nid = \"last\"\nfrom = \"step-1\"\n",
    ] {
        let (lesson, ..) = imported(&format!("{start}<!-- {comment} -->\n\n{}", blue("0.3")));
        assert_eq!(
            Vec::from_iter(lesson.steps.iter().map(|step| step.parent)),
            [None, Some(0), Some(1), Some(1), Some(0)]
        );
        assert_eq!((&*lesson.steps[4].id, &*lesson.steps[4].code), ("last", &*ramp("1.0", "0.3")));
        assert_eq!(&*lesson.steps[3].code, ramp("0.5", "0.2"));
    }
}

#[test]
fn fences_are_found_however_they_are_written() {
    let indented = |text: &str, by: &str| text.lines().map(|line| format!("{by}{line}\n")).collect::<String>();
    let git = "diff --git a/a.frag b/a.frag\n--- a/a.frag\n+++ b/a.frag\n@@ -3 +3 @@\n";
    let article = [
        fence("diff", &indented(RAMP, "+")),
        format!(
            "1.  In a list:\n\n{}\n    Still in the list.\n",
            indented(&fence("diff", &change("gain", "1.0", "2.0")), "    ")
        ),
        format!("Quoted:\n\n{}", indented(&fence("glsl", &change("gain", "2.0", "3.0")), "> ")),
        format!("~~~ Diff title=a.frag\n{git}{}~~~\n", change("gain", "3.0", "4.0")),
        format!("Only indented:\n\n{}", indented(&ramp("5.0", "0.0"), "    ")),
    ];
    let (lesson, ..) = imported(&article.join("\n"));
    let expected = ["1.0", "2.0", "3.0", "4.0", "5.0"].map(|gain| ramp(gain, "0.0"));
    assert_eq!(Vec::from_iter(lesson.steps.iter().map(|step| &*step.code)), expected);
    assert_eq!(lesson.steps[2].text, "Still in the list.\n\nQuoted:\n");
}

#[test]
fn a_step_takes_along_the_footnotes_that_it_uses() {
    let (first, second) = (fence("glsl", &ramp("1.0", "0.0")), fence("glsl", &ramp("2.0", "0.0")));
    let lesson = imported(&format!("# T\n\nA ramp[^a].\n\n{first}\nSteeper.\n\n{second}\n[^a]: It rises evenly.\n")).0;
    assert_eq!(lesson.steps[0].text.trim(), "A ramp[^a].\n\n[^a]: It rises evenly.");
}

#[test]
fn what_is_no_step_stays_in_the_prose() {
    let others = [
        fence("glsl", "attribute vec4 at;\nvoid main() { gl_Position = at; }\n"),
        fence("js", &format!("const shader = `{RAMP}`;\n")),
        fence("glsl", "void main() {\n    // ...\n    gl_FragColor = vec4(1.0);\n}\n"),
        fence("glsl", "float circle(vec2 p) { return length(p); }\n"),
        fence("glsl prose", RAMP),
        fence("", "- one\n- two\n"),
    ]
    .join("\n");
    let (lesson, _, said) = imported(&format!("{others}\n{}", fence("glsl", RAMP)));
    assert_eq!((&lesson.steps[0].text, &*said), (&others, "Wrote 1 step to post.toml\n"));
}

#[test]
fn what_cannot_be_placed_is_reported_at_the_articles_line() {
    let misfits = [
        fence("diff", &format!("  float gain = 1.0;\n{}", change("blue", "0.5", "1.0"))),
        fence("glsl", "void main() {\n    gl_FragColor = vec4(neverShown());\n}\n"),
        format!("<!-- from: rmap -->\n{}", fence("diff", &change("blue", "0.0", "1.0"))),
    ];
    let broken = fence("diff", &change("gain", "1.0", "missing"));
    let (lesson, _, said) = imported(&format!("# Ramp\n\n{}\n{}\n{broken}", fence("glsl", RAMP), misfits.join("\n")));
    let lines: Vec<_> = said.lines().filter(|line| line.starts_with("warning") || line.contains("post.md:")).collect();
    let expected = [
        ("this hunk fits nowhere in step `ramp`", "post.md:14:1"),
        ("this shader does not compile, so it stays in the prose: ", "post.md:20:5"),
        ("`from` names `rmap`, which is no earlier step", "post.md:24:1"),
        ("this step does not compile: ", "post.md:32:1"),
    ];
    assert_eq!(lines.len(), 2 * expected.len(), "{said}");
    for (found, (message, place)) in lines.chunks(2).zip(expected) {
        assert!(found[0].contains(message) && found[1].ends_with(place), "{found:?}");
    }
    assert!(misfits[..2].iter().all(|misfit| lesson.steps[1].text.contains(misfit)));
    assert!(lesson.steps[1].text.contains("+ float blue = 1.0;\n```\n"));
}

#[test]
fn shaders_that_all_lack_a_line_still_make_a_lesson() {
    let lacking = |gain| fence("glsl", &ramp(gain, "fromTheHost"));
    let (lesson, _, said) = imported(&format!("## [One](one.html)\n{}{}", lacking("1.0"), lacking("0.5")));
    assert_eq!((lesson.steps.len(), said.matches("warning: this step does not compile").count()), (2, 2));
    assert_eq!([&lesson.steps[0].title, &lesson.steps[0].text], ["One", "## [One](one.html)\n"]);
}

#[test]
fn a_folder_of_shaders_is_read_in_the_order_of_its_numbers() {
    let work = Workspace::with(&[
        ("my_ramps/step10.frag", &ramp("0.1", "1.0")),
        ("my_ramps/step2.glsl", &ramp("0.1", "0.0").replace('\n', "\r\n")),
        ("my_ramps/step2.md", "# Dim it\n\nLess gain.\n"),
        ("my_ramps/step1.frag", RAMP),
        ("my_ramps/vertex.glsl", "void main() { gl_Position = vec4(0.0); }"),
    ]);
    assert!(work.run("import my_ramps -o a.toml", 0).stderr.contains("vertex.glsl is a vertex shader"));
    let lesson = work.lesson("a.toml");
    assert_eq!(
        Vec::from_iter(lesson.steps.iter().map(|step| &*step.code)),
        [RAMP, &ramp("0.1", "0.0"), &ramp("0.1", "1.0")]
    );
    assert_eq!([&lesson.title, &lesson.steps[1].title, &lesson.steps[1].text], ["My ramps", "Dim it", "Less gain.\n"]);
    assert_eq!(work.read("a.toml").matches("diff = '''").count(), 2);
}

#[test]
fn a_folders_markdown_goes_to_its_shader_or_is_reported() {
    let work = Workspace::with(&[
        ("f/01-a.frag", RAMP),
        ("f/1.md", "One.\n"),
        ("f/02-b.frag", &ramp("0.1", "0.0")),
        ("f/02-B.MARKDOWN", "Two.\n"),
        ("f/README.md", "About.\n"),
    ]);
    assert!(work.run("import f -o a.toml", 0).stderr.contains("README.md belongs to no shader"));
    assert_eq!(Vec::from_iter(work.lesson("a.toml").steps.iter().map(|step| step.text.trim())), ["One.", "Two."]);
}

#[test]
fn nothing_is_written_over_a_lesson_or_without_a_shader() {
    let work =
        Workspace::with(&[("post.md", &fence("glsl", RAMP)), ("words.md", "Only words."), ("mine.toml", "mine")]);
    assert!(work.run("import post.md -o mine.toml", 1).stderr.contains("--force"));
    assert!(work.run("import words.md -o mine.toml --force", 1).stderr.contains("words.md has no whole shader"));
    assert!(work.run("import post.md -o post.md --force", 1).stderr.contains("end it in .toml"));
    assert_eq!(work.read("mine.toml"), "mine");
    work.run("import post.md -o mine.toml --force", 0);
    assert_eq!(&*work.lesson("mine.toml").steps[0].code, RAMP);
}

fn piece() -> impl Strategy<Value = String> {
    let signs = "\n|\n\n|\n\n|# |## |\n===\n|\n---\n|> |- |1. |    |\t|```|\n```diff\n|\n~~~\n|<!--|-->|\n<!-- step -->\n|\n<!-- id: a -->\n|\
        \n<!-- step from=a -->\n|<b>|<|'''|\"\"\"|\\|é|\u{A0}|[a]|+ x;|@@ ";
    let mut pieces = Vec::from_iter(signs.split('|').map(str::to_owned));
    pieces.extend([RAMP, &change("gain", "1.0", "0.5")].map(|content| format!("\n{}", fence("", content))));
    prop_oneof![3 => prop::sample::select(pieces), 1 => Just(" WORD ".into())]
}

proptest! {
    #![proptest_config(crate::support::seeded(2000))]

    #[test]
    fn any_article_gives_a_lesson_that_loads_and_has_all_its_words(pieces in prop::collection::vec(piece(), 0..30)) {
        let numbered = pieces.iter().enumerate().map(|(index, piece)| piece.replace("WORD", &format!("word{index}x")));
        let article = format!("{}\n{}", fence("glsl", RAMP), numbered.collect::<String>());
        let imported = import::article(&Source::new("any.md", &*article), &|_| None).unwrap();
        let lesson = Lesson::load("any", Source::new("any.toml", &*imported.toml)).whole().unwrap();
        prop_assert_eq!(lesson.steps.len(), imported.steps);
        // Words inside HTML tags are not prose, so they need not be kept.
        let shown: String = Parser::new(&article).filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(text.to_string()),
            Event::Html(line) if !line.contains('<') => Some(line.to_string()),
            _ => None,
        }).collect();
        for word in (0..pieces.len()).map(|index| format!("word{index}x")).filter(|word| shown.contains(word)) {
            prop_assert!(imported.toml.contains(&word), "{} is lost from:\n{}", word, article);
        }
        prop_assert!(imported.warnings.iter().all(|warning| warning.position().is_some() && !warning.to_string().is_empty()));
    }
}
