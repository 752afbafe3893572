//! `import` of what people have: chapters with embedded shaders, saved pages and copied text, and the files they name.

use proptest::prelude::*;
use shaderstep::{
    diagnostic::Source,
    lesson::{Lesson, prose::Illustration},
    publish::import,
};

use crate::workspace::{RAMP, Workspace};

const PHOTO: &str = "uniform sampler2D u_tex0;\nvoid main() {\n    gl_FragColor = texture2D(u_tex0, vec2(0.5));\n}\n";

fn dimmed(gain: &str) -> String {
    RAMP.replace("gain = 1.0", &format!("gain = {gain}"))
}

fn paint(work: &Workspace, name: &str, color: [u8; 3]) {
    work.write(name, "");
    image::RgbImage::from_pixel(2, 2, image::Rgb(color)).save(work.path(name)).unwrap();
}

fn ids(lesson: &Lesson) -> Vec<&str> {
    lesson.steps.iter().map(|step| &*step.id).collect()
}

fn codes(lesson: &Lesson) -> Vec<&str> {
    lesson.steps.iter().map(|step| &*step.code).collect()
}

/// The lesson for one file, and what the command said.
fn imported(name: &str, text: &str) -> (Lesson, String) {
    let work = Workspace::with(&[(name, text)]);
    let said = work.run(&format!("import {name} -o a.toml"), 0).stderr;
    (work.lesson("a.toml"), said)
}

#[test]
fn every_shader_of_a_chapter_is_a_step_or_is_named() {
    let chapter = "## Ramps\n\n![A swatch](swatch.png)\n\nA ramp:\n\n\
        <div class = 'codeAndCanvas' data = \"ramp.frag\"> </div>\nLine 3 has the gain.\n\nAs a graph:\n\n\
        <div class=\"simpleFunction\" data=\"&#9;y = x < 0.0 && x &gt; -1.0 ? 0.0 : noise(x);\n\n// y = sin(PI * u_time);\"></div>\n\n\
        <a href=\"../edit.php#03/photo.frag\"><canvas data-fragment-url=“photo.frag” data-textures=\"swatch.png\"></canvas></a>\n\n\
        Try [this](../edit.php#03/dim.frag),\nand [that](../edit.php#04/ramp.frag).\n\n### More\n\n\
        <div class=\"glslGallery\" data=\"03/dark,03/ramp,1604\"></div>\n\n\
        <div class=\"codeAndCanvas\" data=\"lost.frag\"></div>\n<div class=\"codeAndCanvas\" data=\"broken.frag\"></div>\n\n\
        <iframe src=\"https://example.invalid/embed\"></iframe>\n\n\
        <!-- <div class=\"codeAndCanvas\" data=\"spare.frag\"></div> -->\n\nOnly $1-$2.\n";
    let work = Workspace::with(&[
        ("03/README.md", chapter),
        ("03/README-jp.md", &chapter.replace('\n', "\r\n")),
        ("03/ramp.frag", RAMP),
        ("03/photo.frag", PHOTO),
        ("03/dim.frag", &dimmed("0.5")),
        ("03/dark.frag", &dimmed("0.1")),
        ("03/spare.frag", RAMP),
        ("03/broken.frag", &dimmed("unknown")),
    ]);
    paint(&work, "03/swatch.png", [255, 0, 0]);
    let said = work.run("import 03 -o out/a.toml", 0).stderr;
    for named in
        ["`04/ramp.frag`", "`1604`", "`lost.frag`", "03/broken.frag:3:", "/embed`", ": spare.frag", "README.md:23:1"]
    {
        assert!(said.contains(named), "{named} is not in {said}");
    }
    let lesson = work.lesson("out/a.toml");
    assert_eq!((&*lesson.title, ids(&lesson)), ("Ramps", vec!["ramp", "graph", "photo", "dim", "dark"]));
    assert_eq!(lesson.steps[0].text, "![A swatch](swatch.png)\n\nA ramp:\n\nLine 3 has the gain.\n");
    assert_eq!(&*lesson.steps[2].code, PHOTO.replace("u_tex0;", "u_tex0; // swatch.png"));
    assert_eq!([&lesson.steps[3].title, &lesson.steps[4].title], ["Dim", "More"]);
    assert_eq!(work.files("out"), ["a.toml", "swatch.png"]);
    work.run("check out/a.toml --size 32x32", 0);

    work.run("import 03/README-jp.md -o out/b.toml", 0);
    let translation = work.lesson("out/b.toml");
    assert_eq!((translation.language.as_deref(), codes(&translation)), (Some("ja"), codes(&lesson)));
    assert_eq!(translation.illustrations(&translation.steps[4]), []);
}

#[test]
fn a_graph_is_drawn_where_its_function_says() {
    let work = Workspace::with(&[("a.md", "<div class=\"simpleFunction\" data=\"y = 1.5;\"></div>")]);
    work.run("import a.md -o a.toml", 0);
    work.run("render a.toml --size 80x80 -o a.png", 0);
    let picture = image::open(work.path("a.png")).unwrap().to_rgb8();
    assert!(picture[(15, 25)][0] < 60 && picture[(15, 55)][0] == 255);
}

#[test]
fn files_go_along_without_replacing_any() {
    let shader = format!("#include \"lib/half.glsl\"\n{}", PHOTO.replace("u_tex0;", "u_tex0; // a b.png"));
    let article = format!("![Red](a%20b.png)\n\n```glsl\n{}```\n", shader.replace("0.5", "HALF"));
    let work = Workspace::with(&[("in/a.md", &article), ("in/lib/half.glsl", "#define HALF 0.5\n")]);
    paint(&work, "in/a b.png", [255, 0, 0]);
    paint(&work, "out/a b.png", [0, 0, 255]);
    let blue = std::fs::read(work.path("out/a b.png")).unwrap();
    for _ in 0..2 {
        work.run("import in/a.md -o out/a.toml --force", 0);
        assert_eq!(work.files("out"), ["a b.png", "a-files/a b.png", "a-files/lib/half.glsl", "a.toml"]);
    }
    assert_eq!(std::fs::read(work.path("out/a b.png")).unwrap(), blue);
    assert_eq!(work.lesson("out/a.toml").steps[0].text, "![Red](a-files/a%20b.png)\n");
    work.run("render out/a.toml --size 2x2 -o drawn.png", 0);
    assert_eq!(image::open(work.path("drawn.png")).unwrap().to_rgb8()[(0, 0)].0, [255, 0, 0]);
}

#[test]
fn nothing_comes_from_outside_the_articles_folder() {
    let work = Workspace::with(&[("private.frag", &dimmed("0.125")), ("in/notes.txt", "mine"), ("in/bad.png", "no")]);
    paint(&work, "private.png", [1, 2, 3]);
    work.write("in/photo.frag", PHOTO);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private.png", work.path("in/link.png")).unwrap();
    let whole = work.path("private.png").display().to_string();
    let figures = [
        "../private.png",
        "%2E%2E/private.png",
        "link.png",
        &whole,
        "notes.txt",
        "bad.png",
        "https://example.invalid/a.png",
    ];
    let article = figures.map(|address| format!("![Figure]({address})\n\n")).concat()
        + "<div class=\"codeAndCanvas\" data=\"../private.frag\"></div>\n\n\
           <div class=\"codeAndCanvas\" data=\"photo.frag\" data-textures=\"../private.png\"></div>\n";
    work.write("in/a.md", &article);
    let said = work.run("import in/a.md -o out/a.toml", 0).stderr;
    assert_eq!(said.matches("is left out").count(), figures.len() + 2, "{said}");
    assert_eq!(work.files("out"), ["a.toml"]);
    assert!(!work.read("out/a.toml").contains("0.125") && !work.read("out/a.toml").contains("!["));
    work.run("check out/a.toml --size 8x8", 0);
}

#[test]
fn formulas_are_told_from_prices() {
    let (lesson, said) = imported("a.md", &format!("It is $x^2$, for $5-$10, or $\\nosuch$.\n\n```glsl\n{RAMP}```\n"));
    assert_eq!(lesson.steps[0].text, "It is $x^2$, for \\$5-\\$10, or `` \\nosuch ``.\n");
    assert!(lesson.has_maths && said.contains("this formula cannot be read") && said.contains("a.md:1:29"), "{said}");
    assert!(!imported("a.md", &format!("For $5-$10.\n\n```glsl\n{RAMP}```\n")).0.has_maths);
}

#[test]
fn a_saved_page_gives_its_code_however_it_is_highlighted() {
    let lines = |gain, each: &dyn Fn(&str) -> String| dimmed(gain).lines().map(each).collect::<String>();
    let listings = [
        format!(
            "<pre><code class=\"language-glsl\">{}</code></pre>",
            dimmed("0.1").replace("vec2", "<span class=k>vec2</span>")
        ),
        format!(
            "<pre>{}<button>Copy</button></pre>",
            lines("0.2", &|line| format!("<div><span class=lineno>1</span>{line}</div>"))
        ),
        format!(
            "<table class=rouge-table><tr><td class=rouge-gutter><pre>1\n2</pre><td><pre>{}</pre></table>",
            dimmed("0.3")
        ),
        format!("<p><code>{}</code></p>", lines("0.4", &|line| line.replace(' ', "&nbsp;") + "<br>\n")),
        "<pre class=language-diff>- float gain = 0.4;\n+ float gain = 0.5;</pre>".into(),
        format!("<textarea>{}</textarea>", dimmed("0.6")),
    ];
    let page = format!(
        "<!DOCTYPE html><html lang=de><head><title>Site</title><script type=x-shader/x-fragment>{}</script>\
         <script>run(`{}`); // MathJax</script></head><body><nav>Menu</nav><article><h1>Rampen</h1>\
         <h2>Eins <a href=#eins>¶</a></h2><p>Für \\(a_1 * b\\) und <span class=katex><math>\
         <annotation encoding=application/x-tex>x^2</annotation></math><span>x2</span></span>: 5 $.</p>\
         <img alt=Punkt src=\"data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='2' height='2'/%3E\">\
         {}<canvas></canvas></article><footer>Imprint</footer>",
        dimmed("0.1"),
        dimmed("0.7"),
        listings.concat()
    );
    let work = Workspace::with(&[("a.html", &page)]);
    assert!(work.run("import a.html -o a.toml", 0).stderr.contains("canvases that a script draws are left out"));
    let lesson = work.lesson("a.toml");
    assert_eq!(codes(&lesson), ["0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"].map(dimmed));
    assert_eq!((&*lesson.title, &*lesson.steps[0].title, lesson.language.as_deref()), ("Rampen", "Eins", Some("de")));
    assert!(lesson.steps[0].text.starts_with("Für $a_1 * b$ und $x^2$: 5 \\$."), "{}", lesson.steps[0].text);
    assert!(matches!(lesson.illustrations(&lesson.steps[0])[..], [_, _, Illustration::Figure(_)]));
    assert!(!work.read("a.toml").contains("Menu") && !work.read("a.toml").contains("Imprint"));
    work.run("check a.toml --size 8x8", 0);
}

#[test]
fn markdown_may_have_its_shaders_in_html_and_a_page_may_number_its_lines() {
    let article = format!(
        "<textarea id=a>{}</textarea>\n\n<pre><code>{}</code></pre>\n",
        RAMP,
        dimmed("0.5").replace('*', "&ast;")
    );
    assert_eq!(codes(&imported("a.md", &article).0), [RAMP, &dimmed("0.5")]);
    let numbered = String::from_iter(RAMP.lines().zip(1..).map(|(line, number)| format!("<i> {number}</i>{line}\n")));
    assert_eq!(codes(&imported("a.html", &format!("<pre>{numbered}</pre>")).0), [RAMP]);
}

#[test]
fn an_old_page_is_read_in_its_own_encoding_and_a_deep_one_is_refused() {
    let work = Workspace::with(&[("deep.html", &"<b>".repeat(2000))]);
    let page = [b"<meta charset=\"windows-1252\"><p>Caf\xE9</p><pre>", RAMP.as_bytes(), b"</pre>"].concat();
    std::fs::write(work.path("a.htm"), page).unwrap();
    work.run("import a.htm -o a.toml", 0);
    assert_eq!(work.lesson("a.toml").steps[0].text, "Café\n");
    assert!(work.run("import deep.html -o b.toml", 1).stderr.contains("cannot be read as a page"));
}

#[test]
fn copied_text_is_parted_into_code_headings_and_prose() {
    let text = "Two Ramps\nThe my_gain is a * b * c.\nA First Ramp\nIt looks like this;\n\
        precision highp float;\n/* It goes from\nleft to right. */\nvoid main()\n{\nvec3 color = mix(\nvec3(0.0),\nvec3(1.0),\nvUv.x\n);\n\
        gl_FragColor = vec4(color, 1.0);\n}\nTry\nfloat unused = 1.0;\nThen flip it:\n\n\
        - gl_FragColor = vec4(color, 1.0);\n+ gl_FragColor = vec4(1.0 - color, 1.0);\n\nAnd a miss:\n- nowhere();\n";
    let (lesson, said) = imported("a.txt", text);
    assert_eq!((&*lesson.title, ids(&lesson)), ("Two Ramps", vec!["a-first-ramp", "a-first-ramp-2"]));
    assert_eq!(lesson.steps[0].text, "The my_gain is a \\* b \\* c.\n\nIt looks like this;\n");
    assert!(lesson.steps[0].code.contains("{\n    vec3 color = mix(\n        vec3(0.0),"), "{}", lesson.steps[0].code);
    assert!(
        lesson.steps[1].text.starts_with("Try\n\n\n```glsl\nfloat unused = 1.0;\n```\n"),
        "{}",
        lesson.steps[1].text
    );
    assert_eq!(*lesson.steps[1].code, lesson.steps[0].code.replace("(color", "(1.0 - color"));
    assert!(said.contains("a.txt:25:1"), "{said}");
}

#[test]
fn a_shader_that_is_never_printed_is_asked_for() {
    let work = Workspace::with(&[("a.txt", "Dim it:\n\n- float gain = 1.0;\n+ float gain = 0.5;\n"), ("a.frag", RAMP)]);
    let said = work.run("import a.txt -o a.toml", 1).stderr;
    assert!(said.contains("never prints") && said.contains("--start FILE"), "{said}");
    work.run("import a.txt -o a.toml --start a.frag", 0);
    assert_eq!(codes(&work.lesson("a.toml")), [RAMP, &dimmed("0.5")]);
    assert!(work.run("import a.frag -o b.toml --start a.frag", 1).stderr.contains("is for an article"));
}

fn with_diffs(shader: &str, diffs: &[&str]) -> String {
    diffs.iter().fold(format!("```glsl\n{shader}```\n"), |article, diff| article + &format!("```diff\n{diff}\n```\n"))
}

#[test]
fn a_diff_takes_a_parent_on_which_it_compiles() {
    let parents = |diffs: &[&str]| {
        let (lesson, said) = imported("a.md", &with_diffs(RAMP, diffs));
        (Vec::from_iter(lesson.steps.iter().filter_map(|step| step.parent)), said.matches("warning:").count())
    };
    let (uses, renames) = ("float blue = 0.0;\n+ blue += 0.5;", "- float blue = 0.0;\n+ const float blue = 1.0;");
    assert_eq!(parents(&[uses, renames]), (vec![0, 0], 0));
    // The article itself mends the step, so that is the parent it meant.
    assert_eq!(parents(&[uses, renames, "- blue += 0.5;"]), (vec![0, 1, 2], 1));
}

#[test]
fn blank_lines_may_skip_code_with_a_warning() {
    let diff = "void mainImage(out vec4 color, in vec2 at) {\n\n- float gain = 1.0;\n+ float gain = 0.5;";
    let (lesson, said) = imported("a.md", &with_diffs(RAMP, &[diff]));
    assert_eq!(codes(&lesson), [RAMP, &dimmed("0.5")]);
    assert!(said.contains("only if its blank lines skip code"), "{said}");
}

fn comments() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(vec!["", " // one", " // two", " /* three */", "\n    // four"]), 6)
}

proptest! {
    #![proptest_config(crate::support::seeded(300))]

    #[test]
    fn a_diff_fits_whatever_the_comments_say(own in comments(), quoted in comments()) {
        let commented = |comments: &[&str]| Vec::from_iter(RAMP.lines().zip(comments).map(|(line, comment)| format!("{line}{comment}\n")));
        let (shader, quoted) = (commented(&own).concat(), commented(&quoted));
        let diff = format!("{}+ gain *= 0.5;\n{}", quoted[1..3].concat(), quoted[3]);
        let imported = import::article(&Source::new("a.md", with_diffs(&shader, &[&diff])), &|_| None).unwrap();
        let lesson = Lesson::load("a", Source::new("a.toml", imported.toml)).whole().unwrap();
        let (above, below) = lesson.steps[1].code.split_once("    gain *= 0.5;\n").unwrap();
        prop_assert!(above.contains("float gain") && below.contains("float blue"));
        prop_assert_eq!(format!("{above}{below}"), shader);
    }
}

fn scrap() -> impl Strategy<Value = String> {
    let scraps = "\n|\n\n| |é|“|\"|<|>|</div>|<div class=\"simpleFunction\" data=\"|<a href=\"edit.php#a.frag\">|</a>|<pre>|</pre>|\
        <canvas data-fragment-url=a.frag>|<!--|-->|```|`|$|\\(|![a](|)|/*|*/|//|+ |- |...|x = 1;|void main() {|}|# |A Title|<br>";
    prop::sample::select(Vec::from_iter(scraps.split('|').map(str::to_owned)))
}

#[test]
fn any_text_in_any_form_gives_a_lesson_that_loads() {
    let (work, compiler) = (Workspace::with(&[("a.frag", RAMP)]), crate::support::ENGINE.compiler());
    proptest!(crate::support::seeded(300), |(scraps in prop::collection::vec(scrap(), 0..25))| {
        for name in ["a.txt", "a.html"] {
            work.write(name, &scraps.concat());
            let [source, start, lesson] = [name, "a.frag", "a.toml"].map(|name| work.path(name));
            let imported = import::path(&import::ImportRequest { source: &source, start: Some(&start), lesson: &lesson }, compiler).unwrap();
            prop_assert!(Lesson::load("a", Source::new("a.toml", imported.toml)).whole().is_ok());
            prop_assert!(imported.warnings.iter().all(|warning| warning.to_string().starts_with("warning")));
        }
    });
}
