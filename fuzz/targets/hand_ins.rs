//! Any bytes are read as a hand-in file. One that is accepted is written and read back unchanged. Accepted or not, it
//! gets one row in a table of marks, whose CSV is well formed.
#![no_main]

use std::sync::LazyLock;

use shaderstep::{
    class::{HandIn, Marking, Table},
    diagnostic::Source,
    lesson::Lesson,
    publish::STARTER,
};

static LESSON: LazyLock<Lesson> = LazyLock::new(|| Lesson::load("a", Source::new("a.toml", STARTER)).whole().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = "a.handin.json";
    match HandIn::from_bytes(name, bytes) {
        Ok(hand_in) => {
            assert!(HandIn::is_one(&hand_in.file_name(), &hand_in.to_bytes()));
            assert_eq!(HandIn::from_bytes(name, &hand_in.to_bytes()).unwrap(), hand_in);
        }
        Err(problem) => drop(problem.to_string()),
    }
    // Grading needs a GPU, so the answers stay ungraded.
    let table = Marking::new(&[&LESSON], vec![(name.into(), bytes.into())]).table();
    assert_eq!(table.rows.len(), 1);
    assert!(Table::is_one(&table.csv()));
    drop((table.json(), table.html()));
});
