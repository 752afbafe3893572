//! Images, includes and Shadertoy's JSON as files: as they are saved, as other tools name them, and where they may lie.

use image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, RgbaImage};
use proptest::prelude::*;
use serde_json::{Value, json};
use shaderstep::{
    engine::Sketch,
    gpu::{Inputs, Settings},
    lesson::CourseEntry,
    project::{Assets, Blob, Part, Project, Stock},
};

use crate::{
    projects::{frame, project, sketch},
    support::{ENGINE, draw, read_png, seeded, toy},
    workspace::Workspace,
};

const VIEW: &str = "uniform sampler2D photo;\nvoid main() { gl_FragColor = texture2D(photo, vUv); }";

/// Red and green above, blue and white below.
fn quarters() -> RgbaImage {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    RgbaImage::from_fn(32, 32, |x, y| Rgba(colors[(x / 16 + y / 16 * 2) as usize]))
}

/// The picture's corners in reading order, each channel as on or off.
fn corners(work: &Workspace, arguments: &str) -> [[bool; 3]; 4] {
    work.run(&format!("render {arguments} --size 8x8 -o out.png"), 0);
    let picture = read_png(&work.path("out.png"));
    [[1, 6], [6, 6], [1, 1], [6, 1]].map(|[x, y]| picture.at(x, y).map(|level| level > 127))
}

const UPRIGHT: [[bool; 3]; 4] = [[true, false, false], [false, true, false], [false, false, true], [true; 3]];

#[test]
fn images_stand_upright_in_every_format_and_by_every_convention() {
    let (work, image) = (Workspace::with(&[("a.frag", VIEW)]), DynamicImage::from(quarters()));
    for (name, image, format) in [
        ("a.png", image.clone(), ImageFormat::Png),
        ("deep.png", image.to_rgb16().into(), ImageFormat::Png),
        ("a.webp", image.clone(), ImageFormat::WebP),
        ("a.gif", image.clone(), ImageFormat::Gif),
        ("really-a-jpeg.png", image.to_rgb8().into(), ImageFormat::Jpeg),
    ] {
        image.save_with_format(work.path(name), format).unwrap();
        assert_eq!(corners(&work, &format!("a.frag --texture photo={name}")), UPRIGHT, "{name}");
    }
    // A camera that was held on its side stores the rows turned, and says so: orientation 6.
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(std::fs::File::create(work.path("turned.jpg")).unwrap());
    encoder.set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec()).unwrap();
    image.rotate270().to_rgb8().write_with_encoder(encoder).unwrap();
    work.write("book.frag", &VIEW.replace("photo;", "photo; // turned.jpg"));
    work.write(
        "code.frag",
        &format!("#iChannel0 \"file://a.png\"\n{}", toy("O = texture(iChannel0, U / iResolution.xy);")),
    );
    assert_eq!([corners(&work, "book.frag"), corners(&work, "code.frag")], [UPRIGHT; 2]);
    std::fs::write(work.path("a.png"), b"\x89PNG\r\n\x1A\n\0\0").unwrap();
    assert!(work.run("check code.frag", 1).stderr.contains("`a.png` is damaged"));
}

fn probed(work: &Workspace, arguments: &str, name: &str) -> Value {
    let rows: Vec<Value> = serde_json::from_str(&work.run(&format!("probe {arguments} --json"), 0).stdout).unwrap();
    rows.iter().rfind(|row| row["name"] == name).unwrap()["value"].clone()
}

#[test]
fn colour_survives_zero_alpha_and_a_probe_reads_the_pictures_mip_level() {
    let code = "vec4 v = texture(iChannel0, U / iResolution.xy); O = vec4(v.rgb, iChannelResolution[0].y);";
    let work = Workspace::with(&[("a.frag", &toy(code))]);
    RgbaImage::from_pixel(3, 5, Rgba([255, 0, 255, 0])).save(work.path("clear.png")).unwrap();
    assert_eq!(probed(&work, "a.frag --texture iChannel0=clear.png --at 5,5", "v"), json!([1.0, 0.0, 1.0, 0.0]));
    assert_eq!(probed(&work, "a.frag --texture iChannel0=clear.png --at 5,5", "O")[3], 5.0);

    // One column in four is white, so from level 2 on every texel is a quarter.
    image::GrayImage::from_fn(64, 64, |x, _| [u8::from(x % 4 == 0) * 255].into()).save(work.path("lines.png")).unwrap();
    for (side, wanted) in [(64, 1.0), (32, 0.5), (16, 0.25)] {
        let value = probed(&work, &format!("a.frag --texture iChannel0=lines.png --size {side}x{side} --at 4,3"), "v");
        assert!((value[1].as_f64().unwrap() - wanted).abs() < 0.01, "{side}: {value}");
    }
}

#[test]
fn other_tools_buffers_run_unchanged() {
    let add = "+ vec4(10.0 / 255.0, 0.0, 0.0, 0.0)";
    let viewer = format!(
        "uniform sampler2D u_buffer0, u_doubleBuffer0;\nvoid main() {{\n#ifdef BUFFER_0\ngl_FragColor = texture2D(u_buffer0, vUv) {add};
        #elif defined(DOUBLE_BUFFER_0)\ngl_FragColor = texture2D(u_buffer0, vUv);\n#else\ngl_FragColor = texture2D(u_doubleBuffer0, vUv);\n#endif\n}}"
    );
    let sandbox =
        format!("uniform sampler2D backbuffer;\nvoid main() {{ gl_FragColor = texture2D(backbuffer, vUv) {add}; }}");
    let own = format!("#iChannel0 \"self\"\n{}", toy(&format!("O = texture(iChannel0, U) {add};")));
    for code in [&viewer, &sandbox, &own] {
        assert_eq!(draw(code, [2, 2], 4.0 / 60.0).pixels, [[50, 0, 0]; 4], "{code}");
    }
    let reader = format!("#iChannel1 \"file://passes/own.glsl\"\n{}", toy("O = texture(iChannel1, U).yxzw;"));
    let work = Workspace::with(&[("a.frag", &reader), ("passes/own.glsl", &own)]);
    work.run("render a.frag --frame 2 --size 2x2 -o a.png", 0);
    assert_eq!(read_png(&work.path("a.png")).pixels, [[0, 30, 0]; 4]);
}

#[test]
fn includes_nest_and_their_faults_are_named_in_their_own_files() {
    let main = "#include \"lib/a.glsl\"\n#include \"lib/b.glsl\"\nvoid main() {\ngl_FragColor = vec4(a() + b()); }";
    let b = "float b() {\nfloat quarter = 0.25;\nreturn quarter; }";
    let work = Workspace::with(&[
        ("a.frag", main),
        ("lib/a.glsl", "#include \"../lib/b.glsl\"\nfloat a() { return b(); } // no break"),
        ("lib/b.glsl", b),
    ]);
    assert_eq!(
        work.run("probe a.frag --at 0,0", 0).stdout,
        "lib/b.glsl:2  quarter = 0.25\n".repeat(2) + "   4  gl_FragColor = (0.5, 0.5, 0.5, 0.5)\n"
    );
    for (text, words) in [
        (b.replace("0.25", "1"), ["lib/b.glsl:2:17", "write `1.0`"]),
        (format!("#include \"a.glsl\"\n{b}"), ["lib/b.glsl:1:1", "cycle"]),
        (format!("\n#include \"gone.glsl\"\n{b}"), ["lib/b.glsl:2:1", "cannot read lib/gone.glsl"]),
        (format!("uniform sampler2D p; // gone.png\n{b}"), ["lib/b.glsl:1:19", "cannot read lib/gone.png"]),
        (format!("#iChannel0 \"https://site.example/a.png\"\n{b}"), ["lib/b.glsl:1:1", "nothing is fetched"]),
    ] {
        work.write("lib/b.glsl", &text);
        let said = work.run("check a.frag", 1).stderr;
        assert!(words.iter().all(|words| said.contains(words)), "{said}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Each file is lines that say where they are, and includes of later files.
    #[test]
    fn every_line_of_a_pass_leads_back_to_its_file(files in prop::collection::vec(prop::collection::vec(0usize..9, 0..6), 1..5)) {
        let name = |file: usize| if file == 0 { "image".into() } else { format!("f{file}") };
        let text = |file: usize| {
            let line = |(index, &other): (usize, &usize)| match (file + 1..files.len()).contains(&other) {
                true => format!("  #include \"{}\"", name(other)),
                false => format!("sampler {} {}", name(file), index + 1),
            };
            Vec::from_iter(files[file].iter().enumerate().map(line)).join("\n")
        };
        let assets = Assets { files: (1..files.len()).map(|file| (name(file), Ok(Blob::new(text(file).as_bytes())))).collect(), ..Assets::default() };
        let image = Part { name: name(0), code: text(0).into(), ..Part::default() };
        let Some(project) = Project::resolve(&[image], &Default::default(), &assets) else { return Ok(()) };
        let unit = project.unit(0);
        for (index, line) in unit.text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let (file, number) = unit.origin_of_line(index + 1).unwrap();
            prop_assert_eq!(line.trim(), format!("sampler {} {number}", project.files[file].name));
        }
    }
}

#[test]
fn directives_may_share_a_line() {
    let files = ["a", "b"].map(|name| (name.into(), Ok(Blob::new(format!("float {name};").as_bytes()))));
    let assets = Assets { files: files.into(), ..Assets::default() };
    for start in ["", "#version 300 es "] {
        let code = format!("{start}#include \"a\" #include \"b\"\nfloat c;");
        let image = Part { name: "image".into(), code: code.into(), ..Part::default() };
        let text = Project::resolve(&[image], &Default::default(), &assets).unwrap().unit(0).text;
        assert!(["float a;", "float b;", "float c;"].iter().all(|line| text.contains(line)), "{text}");
    }
}

#[test]
fn a_lesson_reads_and_publishes_only_what_is_in_its_own_folder() {
    let work = Workspace::with(&[("course/notes.txt", "private")]);
    ["secret.png", "course/own.png"].into_iter().for_each(|name| quarters().save(work.path(name)).unwrap());
    let lesson = |source: &str| {
        format!("format = 2\ntitle = 'A'\n[[steps]]\nid = 'a'\nchannels.photo = '{source}'\ncode = '''{VIEW}'''")
    };
    #[cfg_attr(not(unix), expect(unused_mut, reason = "only there is a link added"))]
    let mut outside =
        vec!["../secret.png".into(), "sub/../../secret.png".into(), work.path("secret.png").display().to_string()];
    #[cfg(unix)]
    outside.extend(
        std::os::unix::fs::symlink(work.path("secret.png"), work.path("course/link.png")).map(|()| "link.png".into()),
    );
    for source in outside {
        work.write("course/a.toml", &lesson(&source));
        assert!(work.run("export course/a.toml -o site", 1).stderr.contains("lies outside"), "{source}");
    }
    work.write("course/a.frag", &VIEW.replace("photo;", "photo; // ../secret.png"));
    assert_eq!(corners(&work, "course/a.frag"), UPRIGHT);
    assert!(work.run("export course/a.frag -o site", 1).stderr.contains("lies outside"));

    work.write("course/a.toml", &lesson("own.png"));
    assert_eq!(corners(&work, "course/a.toml"), UPRIGHT);
    work.write("course/a.toml", &lesson("own.png").replace("format = 2", "format = 1"));
    assert!(work.run("check course/a.toml", 1).stderr.contains("write `format = 2`"));
    for (binding, words) in [
        ("{ source = 'own.png', wrap = 'tile' }", r#"`wrap` must be one of "clamp", "repeat", "mirror""#),
        ("{ source = 'own.png', filtr = 'linear' }", "unknown key `filtr`"),
        ("3", "`photo` must be text or a table"),
    ] {
        work.write("course/a.toml", &lesson("?").replace("'?'", binding));
        let said = work.run("check course/a.toml", 1).stderr;
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn shadertoys_json_opens_in_all_its_shapes_and_imports_as_a_lesson() {
    let json = project(&[
        ("A", "O = texture(iChannel0, U) + 0.2;", "A"),
        ("common", "// shared", ""),
        ("image", "O = texture(iChannel0, U);", "A"),
    ]);
    let other = json["Shader"]
        .to_string()
        .replace("257", "\"4dXGR8\"")
        .replace("ctype", "type")
        .replace("\"own\"", "\"other\"");
    let other: Value = serde_json::from_str(&other).unwrap();
    let work = Workspace::with(&[]);
    for shape in [json.clone(), other.clone(), json!([json["Shader"], other]), json!({"shaders": [other]})] {
        work.write("a.json", &format!("\u{FEFF}{shape:#}"));
        work.run("import a.json -o a.toml --force", 0);
        for target in ["a.json", "a.toml"] {
            work.run(&format!("render {target} --frame 1 --size 2x2 -o a.png"), 0);
            assert_eq!(read_png(&work.path("a.png")).pixels, [[102; 3]; 4], "{target} of {shape}");
        }
    }
    work.write("a.json", &json.to_string()[..json.to_string().len() - 3]);
    assert!(work.run("check a.json", 1).stderr.contains("not whole JSON"));
}

fn stock(name: &str, flip: bool, statements: &str) -> Sketch {
    let toml = format!(
        "format = 2\ntitle = 'A'\n[[steps]]\nid = 'a'\nchannels.iChannel0 = {{ source = '{name}', flip = {flip} }}\ncode = '''{}'''",
        toy(statements)
    );
    let lesson = CourseEntry::text("tests", "a.toml", &toml).load().whole().unwrap();
    Sketch::of_step(&lesson, &lesson.steps[0], &Settings::new())
}

#[test]
fn stand_ins_have_the_sizes_and_the_patterns_that_shaders_count_on() {
    let is_white = |sketch: Sketch, size| {
        ENGINE.picture(&sketch, size, &frame(0)).unwrap().pixels.iter().all(|pixel| *pixel == [255; 3])
    };
    for facts in Stock::all().map(Stock::facts) {
        let check = format!("O = vec4(textureSize(iChannel0, 0).xy == ivec2({}, {}));", facts.size[0], facts.size[1]);
        assert!(is_white(stock(&format!("stock:{}", facts.name), false, &check), [1, 1]), "{}", facts.name);
    }
    let shifted = "O = vec4(texelFetch(iChannel0, ivec2(U), 0).rb == texelFetch(iChannel0, ivec2(U + vec2(37, 17)) & 255, 0).ga);";
    assert!(is_white(stock("stock:rgba-noise-medium", false, shifted), [256, 256]));
    // The middle of the cell of `I` is ink and inside its outline. That of `O` is neither, and nor is a space.
    let middle = |code: u8| format!("texture(iChannel0, (vec2({}, {}) + 0.5) / 16.0)", code % 16, 15 - code / 16);
    let font = format!(
        "vec4 i = {}, o = {}; O = vec4(i.r > 0.9 && i.a < 0.5 && o.r < 0.1 && o.a > 0.5 && {}.r == 0.0);",
        middle(b'I'),
        middle(b'O'),
        middle(b' ')
    );
    assert!(is_white(
        stock("stock:font-1", true, &font.replace("texture(", "textureLod(").replace("16.0)", "16.0, 0.0)")),
        [1, 1]
    ));

    for source in ["audio", "video"] {
        let moving = stock(source, true, "O = texture(iChannel0, U / iResolution.xy);");
        let [first, later, again] =
            [0.0, 1.3, 0.0].map(|time| ENGINE.picture(&moving, [32, 32], &Inputs::at_time(time)).unwrap());
        assert!(first == again && first != later && moving.stand_in_warning().is_some(), "{source}");
    }
    let unbound = sketch(&project(&[("image", "O = texture(iChannel2, U);", "")]));
    let offer = ENGINE.warnings(&unbound).unwrap().remove(0);
    let bound = Sketch::plain(&offer.fix.as_ref().unwrap().applied_to(&unbound.text));
    assert!(offer.message.contains("nothing is bound to `iChannel2`") && ENGINE.warnings(&bound).unwrap().is_empty());
}

#[test]
fn the_old_names_of_the_sampling_functions_work_in_desktop_glsl() {
    let work = Workspace::with(&[]);
    quarters().save(work.path("a.png")).unwrap();
    for (version, name, color) in [
        ("140", "photo", "texture2D(photo, vUv)"),
        ("150", "photo", "texture2D(photo, vUv, 0.0)"),
        ("330 core", "photo", "texture2DLod(photo, vUv, 0.0)"),
        ("330", "texture", "texture2D(texture, vUv)"),
        ("410", "photo", "texture2DProj(photo, vec3(2.0 * vUv, 2.0))"),
    ] {
        let head = format!("#version {version}\nuniform sampler2D {name}; // a.png\nout vec4 color;");
        work.write("a.frag", &format!("{head}\nvoid main() {{ color = {color}; }}"));
        assert_eq!(corners(&work, "a.frag"), UPRIGHT, "{color}");
    }
}

#[test]
fn shadertoy_inputs_need_a_known_type_and_a_whole_channel() {
    let inputs = json!([
        {"channel": 0.0, "ctype": "keyboard"}, {"channel": 1e41, "ctype": "keyboard"}, {"channel": 2, "ctype": "smell"},
    ]);
    let text = json!({"renderpass": [{"type": "image", "code": "", "inputs": inputs}]}).to_string();
    let shaders = shaderstep::project::shadertoy::read(&shaderstep::diagnostic::Source::new("a.json", text)).unwrap();
    assert_eq!(Vec::from_iter(shaders[0].parts[0].channels.keys()), ["iChannel0"]);
}
