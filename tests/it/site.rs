//! An exported site in real browsers, used as a learner would.

use std::{collections::BTreeSet, net::TcpListener, sync::atomic::Ordering};

use serde_json::json;
use shaderstep::{
    publish::export::HAS_PLAYER,
    study::progress::{DraftKey, Progress},
};

use crate::{
    browser::{Browser, Chromium, SWIFTSHADER, Server},
    support::{case, until},
    workspace::Workspace,
};

/// Places in a window of 1280x720: in the picture, whether or not a goal is beside it, and on the first slider.
const PICTURE: [u32; 2] = [860, 300];
const SLIDER: [[u32; 2]; 2] = [[872, 698], [1240, 698]];
const SHARE: [u32; 2] = [758, 699];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const CYAN: [u8; 3] = [0, 255, 255];
const WHITE: [u8; 3] = [255; 3];
const GREEN_CODE: &str = "void main(){gl_FragColor=vec4(0,1,0,1);}";
const WHITE_CODE: &str = "void main(){gl_FragColor=vec4(1.);}";

/// A folder with the export in `site`, and that site's address as a file.
pub fn exported(target: &str) -> (Workspace, String) {
    assert!(std::hint::black_box(HAS_PLAYER), "these tests need the player: run scripts/player, or scripts/test");
    let walk = std::fs::read_to_string(case("publish/walk.toml")).unwrap();
    let work = Workspace::with(&[("walk.toml", &walk), ("course/1-walk.toml", &walk)]);
    work.run(&format!("export {target} -o site"), 0);
    let url = format!("file://{}", work.path("site").display());
    (work, url)
}

fn draft(progress: &Progress, step: &str) -> Option<String> {
    let mut records = progress.lessons.values().filter_map(|lesson| lesson.steps.get(step));
    records.find_map(|record| Some(record.draft(DraftKey::Code)?.text.clone()))
}

fn step_slide_edit_and_reload(browser: &mut dyn Browser, site: &str) {
    browser.open(&format!("{site}/index.html"));
    browser.wait_for_color(PICTURE, RED);
    browser.press("ArrowRight");
    browser.wait_for_color(PICTURE, BLUE);
    browser.wait_for("location.hash == '#blue'");
    browser.drag(SLIDER[0], SLIDER[1]);
    browser.wait_for_color(PICTURE, CYAN);

    browser.retype("void main(){\nwhile(true){}}");
    browser.wait_for_remark("Error on line 2: This loop never ends");
    browser.retype(GREEN_CODE);
    browser.wait_for_color(PICTURE, GREEN);
    ["Escape", "ArrowRight"].into_iter().for_each(|key| browser.press(key));
    browser.retype(GREEN_CODE);
    browser.wait_for_remark("Not yet");
    browser.retype(WHITE_CODE);
    browser.wait_for_remark("Solved");

    browser.reload();
    browser.wait_for_color(PICTURE, WHITE);
    assert!(browser.progress().lessons.values().any(|lesson| lesson.steps["white"].solved));
    browser.eval("history.back()");
    browser.wait_for_color(PICTURE, GREEN);
    browser.press("ArrowRight");
    browser.wait_for_color(PICTURE, WHITE);
}

#[test]
fn chromium_steps_slides_edits_grades_and_remembers() {
    let (_work, site) = exported("walk.toml");
    step_slide_edit_and_reload(&mut Chromium::start(SWIFTSHADER), &site);
}

#[test]
#[cfg(target_os = "linux")]
fn firefox_steps_slides_edits_grades_and_remembers() {
    let (_work, site) = exported("walk.toml");
    step_slide_edit_and_reload(&mut crate::browser::Firefox::start(), &site);
}

#[test]
fn a_lost_context_and_an_exhausted_compiler_cost_no_work() {
    let ((work, site), mut browser) = (exported("walk.toml"), Chromium::start(SWIFTSHADER));
    browser.open(&format!("{site}/index.html"));
    browser.retype(GREEN_CODE);
    browser.wait_for_color(PICTURE, GREEN);
    browser.eval("void (window.old = document.querySelector('canvas')).getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
    browser.wait_for("!old.isConnected");
    browser.wait_for_color(PICTURE, GREEN);
    browser.retype(WHITE_CODE);
    browser.wait_for_color(PICTURE, WHITE);

    let doubled: String = (0..40).map(|nth| format!("#define M{} M{nth} M{nth}\n", nth + 1)).collect();
    work.write("huge.frag", &format!("#define M0 +1.0\n{doubled}void main() {{ gl_FragColor = vec4(M40); }}"));
    drop_file(&mut browser, &work, "huge.frag");
    browser.wait_for_remark("too large");
    browser.retype(GREEN_CODE);
    browser.wait_for_color(PICTURE, GREEN);
}

fn drop_file(browser: &mut Chromium, work: &Workspace, name: &str) {
    let data = json!({"items": [], "files": [work.path(name)], "dragOperationsMask": 1});
    for kind in ["dragEnter", "dragOver", "drop"] {
        browser.call("Input.dispatchDragEvent", json!({"type": kind, "x": 700, "y": 300, "data": data}));
    }
}

#[test]
fn a_shared_link_shows_the_senders_work_and_leaves_the_receivers() {
    let ((_work, site), mut browser) = (exported("walk.toml"), Chromium::start(SWIFTSHADER));
    browser.prepare("(navigator.clipboard ?? {}).writeText = async (text) => { window.copied = text; }");
    browser.open(&format!("{site}/index.html#blue"));
    browser.drag(SLIDER[0], SLIDER[1]);
    browser.wait_for_color(PICTURE, CYAN);
    browser.click(SHARE);
    browser.press("Enter");
    browser.wait_for("window.copied");
    let link = browser.eval("copied").as_str().unwrap().to_owned();
    browser.retype(GREEN_CODE);
    browser.wait_for_color(PICTURE, GREEN);

    browser.open(&link);
    browser.wait_for_color(PICTURE, CYAN);
    browser.retype(WHITE_CODE);
    browser.wait_for_color(PICTURE, WHITE);
    browser.eval("location.hash = 'blue'");
    browser.wait_for_color(PICTURE, GREEN);
    browser.open(&link[..link.len() - 9]);
    browser.wait_for_remark("cut short");

    // Embedded, it is the sender's alone, and nothing leads away from it.
    browser.resize(600, 400);
    browser.open(&format!("{site}/index.html?embed#blue"));
    browser.click([450, 100]);
    browser.press("ArrowLeft");
    browser.frames();
    browser.wait_for_color([450, 200], BLUE);
}

#[test]
fn tabs_merge_files_open_and_full_storage_is_reported() {
    let ((work, site), mut browser) = (exported("walk.toml"), Chromium::start(SWIFTSHADER));
    browser.open(&format!("{site}/index.html#red"));
    let first = browser.open_tab();
    browser.open(&format!("{site}/index.html#blue"));
    browser.retype(WHITE_CODE);
    browser.tab = first;
    browser.retype(GREEN_CODE);
    let both = [Some(GREEN_CODE.into()), Some(WHITE_CODE.into())];
    until("both drafts", || ["red", "blue"].map(|step| draft(&browser.progress(), step)) == both);

    // On the desktop, a lesson's progress is keyed by its path.
    let mut elsewhere = browser.progress();
    elsewhere.lessons = elsewhere.lessons.into_values().map(|record| ("/elsewhere/walk.toml".into(), record)).collect();
    work.write("progress.json", &elsewhere.to_json());
    let mut browser = Chromium::start(SWIFTSHADER);
    browser.open(&format!("{site}/index.html#red"));
    drop_file(&mut browser, &work, "progress.json");
    browser.wait_for_color(PICTURE, GREEN);

    work.write("own.frag", &format!("\u{FEFF}{WHITE_CODE}\r\n"));
    drop_file(&mut browser, &work, "own.frag");
    browser.wait_for("location.hash == '#file=own.frag'");
    browser.reload();
    browser.wait_for_color(PICTURE, WHITE);
    browser.eval("void (Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); })");
    browser.retype(GREEN_CODE);
    browser.wait_for_remark("storage is full");
    let tab = browser.tab.take();
    browser.call("Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": work.path("downloads")}));
    browser.tab = tab;
    browser.press("Control+s");
    until("the download", || {
        std::fs::read_to_string(work.path("downloads/own.frag")).is_ok_and(|text| text == GREEN_CODE)
    });
}

#[test]
fn a_served_course_keeps_its_addresses_works_offline_and_is_renewed() {
    let ((work, _), mut browser) = (exported("course"), Chromium::start(SWIFTSHADER));
    let server = Server::start(work.root());
    let address = format!("{}/site/walk/index.html#blue", server.url);
    browser.open(&address);
    browser.wait_for_color(PICTURE, BLUE);
    browser.wait_for("navigator.serviceWorker.controller");
    assert_eq!(browser.call("Page.getInstallabilityErrors", json!({}))["installabilityErrors"], json!([]));
    server.is_down.store(true, Ordering::Relaxed);
    browser.open(&address);
    browser.wait_for_color(PICTURE, BLUE);

    server.is_down.store(false, Ordering::Relaxed);
    work.write(
        "course/1-walk.toml",
        &work.read("walk.toml").replace("vec4(0.0, green, 1.0", "vec4(0.0, 1.0 - green, 0.0"),
    );
    work.run("export course -o site", 0);
    browser.open(&address);
    browser.wait_for_color(PICTURE, GREEN);
}

#[test]
fn keys_count_before_the_program_has_loaded_and_the_article_stands_in_for_webgl() {
    let ((_work, site), mut browser) = (exported("walk.toml"), Chromium::start(SWIFTSHADER));
    browser.prepare(
        "const compile = WebAssembly.compileStreaming, held = new Promise((done) => { window.release = done; });
         WebAssembly.compileStreaming = (source) => held.then(() => compile(source));",
    );
    browser.visit(&format!("{site}/index.html"));
    browser.wait_for("document.body.innerText.includes('All red.')");
    browser.wait_for_color(PICTURE, RED);
    browser.press("ArrowRight");
    browser.wait_for_color(PICTURE, BLUE);
    "e//hi".chars().for_each(|key| browser.press(&key.to_string()));
    browser.eval("release()");
    until("the typing", || draft(&browser.progress(), "blue").is_some_and(|text| text.contains("//hi")));

    browser.prepare("release(); HTMLCanvasElement.prototype.getContext = () => null");
    browser.visit(&format!("{site}/index.html?again#blue"));
    browser.wait_for("location.search == '?article' && location.hash == '#blue' && document.readyState == 'complete'");
    let added = browser.eval("document.querySelector('#blue ins').innerText.trim()");
    assert_eq!(added, "gl_FragColor = vec4(0.0, green, 1.0, 1.0);");
}

#[test]
fn a_phone_does_an_exercise_by_touch_and_its_own_keyboard() {
    let ((_work, site), mut browser) = (exported("walk.toml"), Chromium::start(SWIFTSHADER));
    browser.resize(390, 720);
    browser.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
    browser.open(&format!("{site}/index.html#blue"));
    browser.wait_for_color([390, 200], BLUE);
    browser.tap([330, 690]);
    browser.wait_for("location.hash == '#white'");
    browser.tap([300, 450]);
    browser.wait_for("document.activeElement.tagName != 'CANVAS'");
    browser.resize(390, 400);
    browser.press("Control+a");
    browser.frames();
    browser.call("Input.imeSetComposition", json!({"text": "voi", "selectionStart": 3, "selectionEnd": 3}));
    browser.call("Input.insertText", json!({"text": WHITE_CODE}));
    browser.wait_for_remark("Solved");
}

#[test]
fn a_lessons_text_stays_text() {
    // It stands for another host, so that no request could leave this machine.
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let ((work, site), mut browser) = (exported("walk.toml"), Chromium::start(SWIFTSHADER));
    work.write(
        "hostile.toml",
        &std::fs::read_to_string(case("publish/hostile.toml")).unwrap().replace("ELSEWHERE", &elsewhere),
    );
    work.run("export hostile.toml -o site --force", 0);
    let lesson = work.lesson("hostile.toml");
    let harm =
        "[window.acted, document.scripts.length, document.querySelectorAll('.prose :is(img, iframe, svg), b').length,
        [...new Set([...document.querySelectorAll('.prose a')].map((link) => link.protocol))].sort()]";

    browser.visit(&format!("{site}/index.html?article"));
    browser.wait_for("document.readyState == 'complete' && location.search");
    let texts =
        browser.eval("['h1', '.listing'].map((selector) => document.querySelector(selector).textContent.trim())");
    assert_eq!(texts, json!([lesson.title, lesson.steps[0].code]));
    assert_eq!(browser.eval(harm), json!([null, 3, 0, ["https:"]]));

    browser.open(&format!("{site}/index.html"));
    for hash in ["#a-b", "#a-b-2"] {
        browser.press("ArrowRight");
        browser.wait_for(&format!("location.hash == '{hash}'"));
        browser.press("h");
    }
    assert_eq!(browser.eval("document.title"), format!("{} – shaderstep", lesson.title));
    assert_eq!(browser.eval(harm), json!([null, 7, 0, ["https:"]]));
    let is_own = |url: &str| [&*site, "data:", "blob:", "about:"].iter().any(|own| url.starts_with(own));
    assert_eq!(BTreeSet::from_iter(browser.requests.iter().filter(|url| !is_own(url))), BTreeSet::new());
    assert!(!work.read("site/assets/lessons.js").contains("Every text here"), "a file's comments are not published");
}

#[test]
fn a_lessons_image_and_buffer_and_a_dropped_photo_are_drawn() {
    let ((work, site), mut browser) = (exported("walk.toml"), Chromium::start(SWIFTSHADER));
    for (name, color) in [("green.png", GREEN), ("blue.png", BLUE)] {
        image::RgbImage::from_pixel(300, 200, color.into()).save(work.path(name)).unwrap();
    }
    let code = |statements: &str| format!("code = '''{}'''", crate::support::toy(statements));
    let (image, buffer) = (
        code("O = texture(iChannel0, U) + texture(iChannel1, U);"),
        code("O = texture(iChannel0, U) + vec4(0.2, 0, 0, 0);"),
    );
    let channels = "channels = { iChannel0 = 'green.png', iChannel1 = 'A' }";
    let lesson = format!(
        "format = 2\ntitle = 'A'\n[[steps]]\nid = 'a'\n{channels}\n{image}\n[steps.passes.A]\nchannels.iChannel0 = 'self'\n{buffer}"
    );
    work.write("a.toml", &lesson);
    work.run("export a.toml -o site --force", 0);
    browser.open(&format!("{site}/index.html"));
    browser.wait_for_color(PICTURE, [255, 255, 0]);
    browser.press("t");
    browser.frames();
    drop_file(&mut browser, &work, "blue.png");
    browser.wait_for_color(PICTURE, [255, 0, 255]);
}
