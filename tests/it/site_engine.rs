//! The engine in a browser's worker against the desktop's, on the same driver: pictures, grades and values.

use std::sync::Arc;

use base64::{Engine as _, engine::general_purpose::STANDARD};
use serde::{Deserialize, de::IgnoredAny};
use shaderstep::{
    engine::{
        Problems, Sketch,
        grade::{Task, Verdict},
    },
    gpu::{Inputs, Number, Picture, Settings, Size, Trace},
    shader::Variant,
    ui::work::{
        Analysis, AnalysisAnswer, Envelope, GradeQuestion, ImageBytes, PictureKey, PictureKind, ProbeQuestion, Report,
        Scene, WorkRequest,
    },
    wire,
};

use crate::{
    browser::{Browser, Chromium, MESA},
    site::exported,
    support::{COURSE, ENGINE, agreement, case, read_png, toy},
    workspace::Workspace,
};

/// Starts a worker as the page starts its own, and adds `ask`, which gives it an order and gathers its reports.
const ASKING: &str = "
    const PageWorker = Worker;
    window.Worker = class extends PageWorker {
        constructor(url) { super(url); window.workerUrl = url; }
        postMessage(message) { window.greeting ??= message; super.postMessage(message); }
    };
    window.ask = (order, last) => new Promise((done, fail) => {
        if (!window.own) (window.own = new PageWorker(workerUrl)).postMessage(greeting);
        const reports = [];
        own.onerror = fail;
        own.onmessage = ({ data: [bytes] }) => bytes.toBase64() == last ? done(reports) : reports.push(bytes.toBase64());
        own.postMessage(Uint8Array.fromBase64(order));
    });";

/// `Message` of src/web/engine_worker.rs.
#[derive(Deserialize)]
enum Message {
    Report(Box<Report>),
    Compiler(IgnoredAny),
}

pub struct WebEngine(Chromium, #[expect(dead_code, reason = "it holds the site")] Workspace);

impl WebEngine {
    pub fn start() -> Self {
        let ((work, site), mut browser) = (exported("walk.toml"), Chromium::start(MESA));
        browser.prepare(ASKING);
        browser.open(&format!("{site}/index.html"));
        Self(browser, work)
    }

    fn ask(&mut self, request: WorkRequest) -> Report {
        let image_bytes = request.images().cloned().map(ImageBytes).collect();
        let request = STANDARD.encode(wire::encode(&Envelope { image_bytes, number: 0, request }).unwrap());
        let last = STANDARD.encode(wire::encode(&serde_json::json!({"Report": {"Done": 0}})).unwrap());
        let messages: Vec<String> =
            serde_json::from_value(self.0.eval(&format!("ask('{request}', '{last}')"))).unwrap();
        let news = |message: &String| match wire::decode(&STANDARD.decode(message).unwrap()).unwrap() {
            Message::Report(report) => Some(*report).filter(Report::needs_repaint),
            Message::Compiler(_) => None,
        };
        messages.iter().find_map(news).unwrap()
    }

    pub fn picture(&mut self, sketch: &Sketch, canvas: Size, time: f32) -> Result<Picture, Problems> {
        match self.ask(WorkRequest::Snapshot(scene(sketch, Variant::Picture, canvas, time))) {
            Report::Snapshot(picture) => picture,
            _ => panic!("the device was lost"),
        }
    }

    fn analyse(&mut self, sketch: &Sketch, fill: impl FnOnce(&mut Analysis)) -> AnalysisAnswer {
        let subject = PictureKey { lesson: String::new(), step: sketch.text.to_string(), role: PictureKind::Main };
        let sketch = Arc::new(sketch.clone());
        let mut analysis = Analysis { subject, sketch, probe: None, plots: [None, None], grade: None, scan: None };
        fill(&mut analysis);
        let Report::Found(_, answer) = self.ask(WorkRequest::Analyse(analysis.into())) else {
            panic!("the device was lost")
        };
        answer
    }
}

fn scene(sketch: &Sketch, variant: Variant, canvas: Size, time: f32) -> Scene {
    Scene {
        sketch: Arc::new(sketch.clone()),
        variant,
        canvas,
        inputs: Inputs::at_time(time),
        marked_check: None,
        coarseness: 1,
    }
}

#[test]
fn every_step_draws_what_the_desktop_draws_and_an_exercise_of_each_lesson_grades_alike() {
    let mut web = WebEngine::start();
    for (lesson, step) in COURSE.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))) {
        let (name, size) = (format!("{}/{}", lesson.id, step.id), lesson.size_at_height(54));
        let sketch = Sketch::of_step(lesson, step, &Settings::new());
        let found = web.picture(&sketch, size, 1.5).unwrap_or_else(|problems| panic!("{name}: {problems:?}"));
        let share = agreement(&found, &ENGINE.picture(&sketch, size, &Inputs::at_time(1.5)).unwrap());
        assert!(share >= 0.99, "{name}: only {share} of the pixels agree");

        let is_first = lesson.steps.iter().find(|own| own.exercise.is_some()).is_some_and(|first| first.id == step.id);
        let Some(task) = Task::of(lesson, step, &Settings::new()).filter(|_| is_first).map(Arc::new) else { continue };
        let [start, goal] = [&task.start, &task.goal].map(|answer| {
            let found = web.analyse(answer, |analysis| {
                analysis.grade = Some(GradeQuestion { task: task.clone(), sketch: analysis.sketch.clone() })
            });
            let AnalysisAnswer::Grade(graded) = found else { panic!("{name} was not graded") };
            graded.answer.clone()
        });
        assert!(matches!(start, Verdict::Differs(_)) && goal == Verdict::Solved, "{name}: {start:?}, {goal:?}");
    }
}

#[test]
fn the_dialect_cases_draw_their_reference_pictures_and_probe_alike() {
    let mut web = WebEngine::start();
    let rows = |trace: &Trace| {
        Vec::from_iter(trace.assignments().map(|(line, name, value)| (line, name.to_owned(), value.to_vec())))
    };
    let is_close = |pair: (&Number, &Number)| match pair {
        (Number::Float(a), Number::Float(b)) => {
            a == b || (a - b).abs() <= 1e-5 * a.abs().max(1.0) || (a.is_nan() && b.is_nan())
        }
        (a, b) => a == b,
    };
    let mut sketches = vec![Sketch::plain(&toy(
        "int sum = -9; uint u = 4000000000u;\nfor (int i = 0; i < 300; i++) sum += i;\nbool b = sum > 0;",
    ))];
    for path in std::fs::read_dir(case("draw"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "frag")
    {
        let (sketch, wanted) =
            (Sketch::plain(shaderstep::files::read(&path).unwrap().text()), read_png(&path.with_extension("png")));
        assert!(agreement(&web.picture(&sketch, wanted.size, 1.5).unwrap(), &wanted) >= 0.99, "{}", path.display());
        sketches.push(sketch);
    }
    for sketch in sketches {
        let question = Some(ProbeQuestion { scene: scene(&sketch, Variant::Trace, [8, 4], 0.0), pixel: [2, 1] });
        let AnalysisAnswer::Probe(probed) = web.analyse(&sketch, |analysis| analysis.probe = question) else {
            panic!("no probe")
        };
        let [found, wanted] =
            [probed.answer.as_ref().unwrap(), &ENGINE.trace(&sketch, [8, 4], &Inputs::default(), [2, 1]).unwrap()]
                .map(rows);
        let is_same = |(a, b): (&(_, _, Vec<_>), &(_, _, Vec<_>))| {
            (a.0, &a.1) == (b.0, &b.1) && a.2.iter().zip(&b.2).all(is_close)
        };
        assert!(
            found.len() == wanted.len() && found.iter().zip(&wanted).all(is_same),
            "{}\n{found:?}\n{wanted:?}",
            sketch.text
        );
    }
}

#[test]
fn a_glider_keeps_its_path_in_a_browser() {
    let (mut web, lesson) = (WebEngine::start(), crate::projects::life());
    let picture = web.picture(&Sketch::of_step(&lesson, &lesson.steps[0], &Settings::new()), [16, 16], 0.4).unwrap();
    assert_eq!(crate::projects::live_cells(&picture), crate::projects::glider(6));
}
