//! Handing in and marking: from a learner's saved progress to the teacher's table.

use std::{collections::BTreeSet, fs, path::Path};

use proptest::prelude::*;
use shaderstep::{
    class::{HandIn, Mark, MarkJob, MarkResult, Marking, Table},
    engine::{
        Sketch, TO_THE_END,
        grade::{Batch, Task},
    },
    gpu::Settings,
    lesson::{Course, CourseEntry, Lesson, Target},
    study::{
        Command, EditKind, Study,
        progress::{Preferences, Progress},
        store::Store,
    },
    wire,
};

use crate::support::{BINARY, COURSE, ENGINE, lesson_of, run_in, seeded};

const LESSON: &str = r#"format = 2
title = "Ramps"
[params.gain]
min = 0
max = 1
[[steps]]
id = "ramp"
code = '''
varying vec2 vUv;
void main() {
    float gain = 1.0;
    float v = vUv.x;
    gl_FragColor = vec4(vec3(v * gain), 1.0);
}
'''
[[steps]]
id = "up"
title = "Upwards"
exercise = { task = "Turn the ramp.", hints = ["Which axis?"] }
diff = '''
-    float v = vUv.x;
+    float v = vUv.y;
'''
[[steps]]
id = "dim"
exercise = { task = "Halve the gain." }
diff = '''
-    float gain = 1.0;
+    float gain = 0.5;
'''
[[steps]]
id = "own"
exercise = { task = "Make your own.", open = true }
diff = '''
-    float v = vUv.y;
+    float v = vUv.y * vUv.x;
'''
"#;
const ENDLESS: &str = "0.0; while (v < 1.0) { v *= vUv.x; }";

fn shader(value: &str) -> String {
    lesson_of(LESSON).steps[0].code.replace("vUv.x;", &format!("{value};"))
}

fn study_of(lesson: &str, step: &str) -> Study {
    let target = Target { course: Course::of_one(CourseEntry::text("site", "own.toml", lesson)), chosen: Some(0) };
    Study::open(&target, Some(step), Progress::default()).unwrap()
}

/// A file with this answer to `up`.
fn file_of(name: &str, code: &str) -> (String, Vec<u8>) {
    let mut study = study_of(LESSON, "up");
    study.apply(Command::Edit(code.into(), EditKind::Single));
    let hand_in = HandIn::collect(name, &study);
    (hand_in.file_name(), hand_in.to_bytes())
}

/// Jobs and results go through bytes, as they do to a worker. Also gives the number of answers that were graded.
fn marked(lesson: &Lesson, files: Vec<(String, Vec<u8>)>) -> (Table, usize) {
    let (mut marking, mut graded) = (Marking::new(&[lesson], files), BTreeSet::new());
    while let Some(job) = marking.next_job() {
        let sent: MarkJob = wire::decode(&wire::encode(&job).unwrap()).unwrap();
        graded.extend(sent.sketches()[2..].iter().map(|answer| answer.text.clone()));
        marking.finish(&sent, wire::decode(&wire::encode(&sent.run(&ENGINE)).unwrap()).unwrap());
    }
    assert!(marking.is_done());
    (marking.table(), graded.len())
}

fn marks(table: &Table) -> Vec<String> {
    String::from_utf8(table.csv()).unwrap().lines().skip(1).map(Into::into).collect()
}

fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), content).unwrap();
}

#[test]
fn a_hand_in_holds_drafts_sliders_and_help_even_with_exercises_off() {
    let mut study = study_of(LESSON, "up");
    assert_eq!(HandIn::collect("Zoë", &study).answers(), 0);
    // This slider is no part of any answer.
    study.apply(Command::Set("gain".into(), vec![0.8]));
    assert_eq!(HandIn::collect("Zoë", &study).answers(), 0);
    let edit = |study: &mut Study, old, new| {
        study.apply(Command::Edit(study.page().sketch.text.replace(old, new), EditKind::Single));
    };
    [Command::NextHint, Command::ShowSolution(true)].into_iter().for_each(|command| study.apply(command));
    edit(&mut study, "vUv.x", "vUv.y");
    study.apply(Command::GoToStep(3));
    edit(&mut study, "vUv.y", "sin(vUv.y * 20.0)");
    [Command::Previous, Command::Set("gain".into(), vec![0.5])].into_iter().for_each(|command| study.apply(command));
    study.apply(Command::SetPreferences(Preferences { exercises: false, ..study.preferences() }));

    let hand_in = HandIn::collect(" Zoë\n Li ", &study);
    assert_eq!((hand_in.answers(), hand_in.file_name()), (3, "Zoë-Li.handin.json".into()));
    let (table, _) = marked(&lesson_of(LESSON), vec![("a".into(), hand_in.to_bytes())]);
    assert_eq!(table.csv(), "\u{FEFF}name,own/up,own/dim,own/own\r\nZoë Li,shown,solved,open\r\n".as_bytes());
    assert_eq!((table.rows[0].cells[0].hints, table.rows[0].notes.len()), (1, 0));
    assert_eq!(table.pictures[table.rows[0].cells[2].picture.unwrap()].picture().unwrap().size, [368, 207]);
}

#[test]
fn no_mark_in_a_file_is_believed() {
    let [wrong, reset] = [Some(shader("0.5")), None].map(|code| {
        let mut study = study_of(LESSON, "up");
        code.into_iter().for_each(|code| study.apply(Command::Edit(code, EditKind::Single)));
        study.apply(Command::Solved);
        study
    });
    let [wrong, reset] = [HandIn::collect("a", &wrong), HandIn::collect("b", &reset)];
    assert_eq!((wrong.lost_answers(), reset.lost_answers()), (vec![], vec!["own/up".into()]));
    let (table, _) = marked(&lesson_of(LESSON), vec![("a".into(), wrong.to_bytes()), ("b".into(), reset.to_bytes())]);
    assert_eq!(marks(&table), ["a,wrong,,", "b,,,"]);
}

#[test]
fn equal_code_is_graded_once_and_wrong_answers_are_grouped_by_their_picture() {
    let answers = [
        shader("vUv.y"),
        format!("// Mine.\n{}", shader(" vUv.y ")),
        shader("1.0 - vUv.y"),
        shader("-(vUv.y - 1.0) * 1.001"),
        shader("vUv.y * vUv.y"),
        shader("vUv.z"),
        format!("\n\n{}", shader("vUv.z")),
        format!("{}// The end.", shader("vUv.z")),
        format!("{}/* left open", shader("vUv.y")),
    ];
    let files = answers.iter().enumerate().map(|(index, code)| file_of(&format!("n{index}"), code)).collect();
    let (table, graded) = marked(&lesson_of(LESSON), files);
    let cells = Vec::from_iter(table.rows.iter().map(|row| &row.cells[0]));
    let words = Vec::from_iter(cells.iter().map(|cell| cell.mark.word())).join(" ");
    assert_eq!((&*words, graded), ("solved solved wrong wrong wrong broken broken broken broken", 7));
    assert_eq!(Vec::from_iter(cells[5..8].iter().map(|cell| cell.place.as_ref().unwrap().line)), [4, 6, 4]);
    let groups = Vec::from_iter(table.columns[0].groups.iter().map(|group| &group.rows[..]));
    assert_eq!(groups, [&[5, 6, 7][..], &[2, 3], &[4], &[8]]);
    assert_eq!(table.html().matches("data:image/png").count(), table.pictures.len());
    assert_eq!((cells[0].picture, cells[1].picture), (cells[2].goal, cells[4].goal));
}

#[test]
fn a_batch_gives_the_verdicts_of_single_answers() {
    let compares =
        |lesson: &&Lesson| lesson.steps.iter().flat_map(|step| &step.exercise).any(|own| !own.0.compare.is_empty());
    let lessons = [COURSE.iter().find(|lesson| lesson.id == "step"), COURSE.iter().find(compares)];
    let mut count = 0;
    for lesson in lessons.map(Option::unwrap) {
        for task in lesson.steps.iter().filter_map(|step| Task::of(lesson, step, &Settings::new())).take(3) {
            let batch = Batch::new(&task, &ENGINE, TO_THE_END).unwrap();
            for answer in task.slips.iter().map(|slip| &slip.sketch).chain([&task.start, &task.goal]) {
                assert_eq!(batch.mark(answer, TO_THE_END).verdict, task.mark(&ENGINE, answer, TO_THE_END));
                count += 1;
            }
        }
    }
    assert!(count > 12);
}

#[test]
fn code_that_means_something_else_has_another_key() {
    let key = |code| Sketch::plain(code).code_key();
    assert_eq!(key("#define F(x) x // a\nF (1)"), key("#define F( x )  x\n/* b */ F(1)"));
    assert_ne!(key("#define F(x) x"), key("#define F (x) x"));
    assert_ne!(key("a; // b\nc;"), key("a; // b\\\nc;"));
}

#[test]
fn each_trouble_gets_a_note_and_stops_nothing() {
    let (name, whole) = file_of("Cut", &shader("vUv.y"));
    let text = String::from_utf8(file_of("Wide", &shader("vUv.y")).1).unwrap();
    let utf16 = format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut old = study_of(&LESSON.replace("id = \"up\"", "id = \"turn\"").replace("vUv.y", "vUv.t"), "turn");
    old.apply(Command::Edit(shader("vUv.t"), EditKind::Single));
    let files = vec![
        (name, whole[..whole.len() / 2].into()),
        file_of("Loop", &shader(ENDLESS)),
        ("newer.json".into(), text.replace("\"format\": 1", "\"format\": 9").into()),
        ("old.json".into(), HandIn::collect("Old", &old).to_bytes()),
        ("progress.json".into(), old.progress().to_json().into()),
        ("1.json".into(), file_of("Sam", &shader("vUv.y")).1),
        ("2.json".into(), file_of("sam", &shader("0.5")).1),
        ("wide.json".into(), utf16),
    ];
    let (table, _) = marked(&lesson_of(LESSON), files);
    let rows = "Cut,,, Loop,broken,, newer,,, Old,solved,, progress,,, Sam,solved,, sam (2),wrong,, Wide,solved,,";
    assert_eq!(marks(&table).join(" "), rows);
    let notes = [
        "is damaged",
        "stopped in: own/up",
        "newer shaderstep",
        "differs in: up.",
        "progress file",
        "1.json",
        "2.json",
    ];
    for (row, words) in table.rows.iter().zip(notes) {
        assert!(matches!(&row.notes[..], [note] if note.contains(words)), "{row:?}");
    }
    assert_eq!(table.rows[7].notes, [""; 0]);
}

#[test]
fn a_lost_job_costs_only_the_answer_that_is_to_blame() {
    let files = vec![file_of("a", &shader("vUv.y")), file_of("b", &shader("0.123")), file_of("c", &shader("0.5"))];
    let mut marking = Marking::new(&[&lesson_of(LESSON)], files);
    assert_eq!((marking.progress(), marking.table().count(Mark::Ungraded)), ((0, 3), 3));
    while let Some(job) = marking.next_job() {
        let is_fatal = job.sketches().iter().any(|sketch| sketch.text.contains("0.123"));
        marking.finish(&job, if is_fatal { MarkResult::lost() } else { job.run(&ENGINE) });
    }
    assert_eq!(marks(&marking.table()), ["a,solved,,", "b,broken,,", "c,wrong,,"]);
}

#[test]
fn no_learner_is_blamed_for_a_goal_that_does_not_draw() {
    let lesson = lesson_of(&LESSON.replace("vUv.y", "vUv.z"));
    let (table, _) = marked(&lesson, vec![file_of("a", &shader("vUv.y"))]);
    assert_eq!((marks(&table), table.columns[0].fault.is_some()), (vec!["a,ungraded,,".into()], true));
}

#[test]
fn names_and_code_stay_text() {
    let names = ["1/2", "007", "12345", "<img src=x>", "=1+1", "@a", "a;=1", "O'Neil, \"Jo\"", "Zoë"];
    let code = format!("// </template><script>alert(1)</script>\n{}", shader("<b>"));
    let (table, _) = marked(&lesson_of(LESSON), names.map(|name| file_of(name, &code)).into());
    let (csv, html) = (table.csv(), table.html());
    let read = Vec::from_iter(csv::Reader::from_reader(&csv[..]).records().map(|row| row.unwrap()[0].to_owned()));
    assert_eq!(read, ["'1/2", "'007", "12345", "<img src=x>", "'=1+1", "'@a", "a;=1", "O'Neil, \"Jo\"", "Zoë"]);
    assert!(marks(&table)[6].starts_with("\"a;=1\","));
    assert!(html.contains("&lt;img src=x&gt;") && !html.contains("<img") && html.matches("<script").count() == 1);
    let json: serde_json::Value = serde_json::from_str(&table.json()).unwrap();
    assert_eq!(json["learners"][4]["name"], "=1+1");
    assert_eq!(json["learners"][4]["answers"]["own/up"]["code"]["image"], code);
}

#[test]
fn a_hand_in_is_told_by_its_content_or_its_name() {
    assert!(HandIn::is_one("a.txt", &file_of("a", "").1[..60]));
    for name in ["x.handin.json", "x.handin (1).json", "li_12_34_x.HANDIN-2.json", "x.handin.json.txt"] {
        assert!(HandIn::is_one(name, b"\0"), "{name}");
    }
    for name in ["handin.frag", "handin/progress.json", "handing.json", "a.json"] {
        assert!(!HandIn::is_one(name, b"{}"), "{name}");
    }
}

#[test]
fn the_commands_lead_from_saved_progress_and_folders_to_the_table() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, run) = (folder.path(), |words: &str| run_in(folder.path(), &Vec::from_iter(words.split(' '))));
    write(folder, "course/01-ramps.toml", LESSON);
    let (mut store, progress, _) = Store::open(&folder.join("data"));
    let mut study = Study::open(&Target::resolve(Some(&folder.join("course"))).unwrap(), Some("up"), progress).unwrap();
    study.apply(Command::Edit(shader("vUv.y"), EditKind::Single));
    store.save(&study.take_unsaved()).unwrap();
    let hand_in = |name: &str| {
        let mut command = std::process::Command::new(BINARY);
        command.current_dir(folder).env("SHADERSTEP_DATA", folder.join("data"));
        command
            .args(["hand-in", "course", "--name", name, "-o", "class/upload 1/z.json"])
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(["Zoë", "Zoë", "Other", " "].map(hand_in), [Some(0), Some(0), Some(1), Some(1)]);

    write(folder, "class/Ann/up.frag", format!("\u{FEFF}{}", shader("vUv.y").replace('\n', "\r\n")));
    write(folder, "class/Ann/own.frag", format!("uniform sampler2D me; // me.png\n{}", shader("texture2D(me, vUv).r")));
    write(folder, "class/Bo/01-ramps/Up.glsl", shader("vUv.x"));
    write(folder, "class/Bo/ramps/dim.frag", b"\x89PNG");
    write(folder, "class/Cy/rmaps/up.frag", shader("vUv.y"));
    write(folder, "class/Di.handin.json", "");
    write(folder, "class/list.txt", "Ann");
    for _ in 0..2 {
        let run = run("marks course class class/Ann -o class/m.csv -o class/m.html -o class/m.json");
        assert_eq!(run.code, Some(0), "{}", run.stderr);
        for words in ["list.txt is passed over", "own me.png", "rmaps/up.frag", "is empty", "5 learners on 3 exercises"]
        {
            assert!(run.stderr.contains(words), "{words}: {}", run.stderr);
        }
    }
    let csv = || fs::read_to_string(folder.join("class/m.csv")).unwrap();
    let rows = "Ann,solved,,open\r\nBo,wrong,broken,\r\nCy,,,\r\nDi,,,\r\nZoë,solved,,\r\n";
    assert_eq!(csv(), format!("\u{FEFF}name,ramps/up,ramps/dim,ramps/own\r\n{rows}"));
    assert_eq!(run("marks course class/Bo -o class/m.csv").code, Some(0));
    assert!(csv().ends_with("own\r\nBo,wrong,broken,\r\n"));

    write(folder, "graded.csv", csv().replace("wrong", "B+"));
    for (words, error) in [
        ("marks course class -o graded.csv", "exists already"),
        ("marks course class -o m.xlsx", "end it in .csv"),
        ("marks course clas -o m.csv", "cannot read clas"),
        ("marks class/Ann class -o m.csv", "has no exercises"),
    ] {
        let run = run(words);
        assert!(run.code == Some(1) && run.stderr.contains(error), "{words}: {}", run.stderr);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_damage_and_any_name_leave_one_row(name in ".{0,12}", at in 0.0..1.0, byte: u8, is_cut: bool) {
        let (file_name, mut bytes) = file_of(&name, &shader("vUv.y"));
        prop_assert!(HandIn::is_one(&file_name, b"") && !file_name.contains(['/', '\\', ':']));
        let at = (at * bytes.len() as f64) as usize;
        if is_cut { bytes.truncate(at) } else { bytes[at] = byte }
        let table = Marking::new(&[&lesson_of(LESSON)], vec![(file_name, bytes)]).table();
        let csv = table.csv();
        let rows = Vec::from_iter(csv::Reader::from_reader(&csv[..]).into_records().map(Result::unwrap));
        prop_assert!(matches!(&rows[..], [row] if row.len() == 4 && !row[0].starts_with(['=', '+', '-', '@'])));
        prop_assert!(Table::is_one(&csv) && Table::is_one(table.html().as_bytes()));
    }
}
