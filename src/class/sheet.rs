//! A table as CSV for a gradebook, and as JSON for other programs.

use serde_json::{Value, json};

use super::{Column, Group, LearnerRow, Mark, MarkCell, Table};

/// Without it, Excel reads UTF-8 as the system's own encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
/// Every page and JSON file of marks holds these words near its start.
pub(super) const KIND: &str = "shaderstep marks";
/// A spreadsheet keeps this many digits of a number.
const EXACT_DIGITS: usize = 15;

/// Prefixes an apostrophe to a field that a spreadsheet would run as a formula, or convert to another number or a date.
fn as_text(field: &str) -> String {
    let is_formula = field.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\t', '\r']);
    let is_number = |c: char| c.is_ascii_digit() || " .,:/-+%$€£()eE".contains(c);
    let is_kept = field.bytes().all(|c| c.is_ascii_digit()) && !field.starts_with('0') && field.len() <= EXACT_DIGITS;
    let is_converted = field.contains(|c: char| c.is_ascii_digit()) && field.chars().all(is_number) && !is_kept;
    let is_letter_and_number = field.starts_with(['e', 'E']);
    format!("{}{field}", if is_formula || (is_converted && !is_letter_and_number) { "'" } else { "" })
}

fn write_record(file: &mut Vec<u8>, fields: &[String]) {
    // Where the list separator is a semicolon, one in a name would otherwise begin a cell.
    let has_semicolon = fields.iter().any(|field| field.contains([';', '\t']));
    let quotes = if has_semicolon { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).quote_style(quotes).from_writer(file);
    writer.write_record(fields).expect("writing to memory cannot fail");
}

impl Table {
    pub fn csv(&self) -> Vec<u8> {
        let mut file = Vec::from(BYTE_ORDER_MARK);
        let names = self.columns.iter().map(|column| as_text(&column.name()));
        write_record(&mut file, &Vec::from_iter(["name".into()].into_iter().chain(names)));
        for row in &self.rows {
            let marks = row.cells.iter().map(|cell| cell.mark.word().into());
            write_record(&mut file, &Vec::from_iter([as_text(&row.name)].into_iter().chain(marks)));
        }
        file
    }

    pub fn json(&self) -> String {
        let group = |group: &Group| {
            let learners = Vec::from_iter(group.rows.iter().map(|&row| &self.rows[row].name));
            json!({ "mark": group.mark.word(), "message": group.message, "learners": learners })
        };
        let exercise = |column: &Column| {
            let groups = Value::from_iter(column.groups.iter().map(group));
            json!({ "id": column.name(), "title": column.title, "open": column.is_open, "groups": groups })
        };
        let answer = |(column, cell): (&Column, &MarkCell)| {
            let answer = json!({
                "mark": (cell.mark != Mark::Unanswered).then(|| cell.mark.word()),
                "message": cell.message,
                "line": cell.place.as_ref().map(|place| place.line),
                "hints": cell.hints,
                "saw_solution": cell.saw_solution,
                "code": cell.code,
            });
            (column.name(), answer)
        };
        let learner = |row: &LearnerRow| {
            let answers = Value::from_iter(self.columns.iter().zip(&row.cells).map(answer));
            json!({ "name": row.name, "path": row.path, "notes": row.notes, "answers": answers })
        };
        let lines = |values: Vec<Value>| Vec::from_iter(values.iter().map(Value::to_string)).join(",\n");
        let exercises = lines(self.columns.iter().map(exercise).collect());
        let learners = lines(self.rows.iter().map(learner).collect());
        format!(
            "{{\"kind\": \"{KIND}\", \"format\": 1,\n\"exercises\": [\n{exercises}\n],\n\"learners\": [\n{learners}\n]}}\n"
        )
    }

    /// Whether a file is an unedited table of marks, and so safe to overwrite. A CSV to which the teacher has added is
    /// not.
    pub fn is_one(file: &[u8]) -> bool {
        let Some(sheet) = file.strip_prefix(BYTE_ORDER_MARK.as_bytes()) else {
            return String::from_utf8_lossy(&file[..file.len().min(200)]).contains(&format!("\"{KIND}\""));
        };
        let mut reader = csv::Reader::from_reader(sheet);
        let is_header = |header: &csv::StringRecord| {
            header.get(0) == Some("name") && header.len() > 1 && header.iter().skip(1).all(|name| name.contains('/'))
        };
        let is_mark = |word: &str| Mark::ALL.iter().any(|mark| mark.word() == word);
        reader.headers().is_ok_and(is_header)
            && reader.records().all(|record| record.is_ok_and(|record| record.iter().skip(1).all(is_mark)))
    }
}
