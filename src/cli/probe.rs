//! `probe`: every assignment at one pixel, in the order run.

use serde::Serialize;

use super::{
    CommandResult,
    options::{Canvas, Choice, pair},
    output,
};
use crate::{
    diagnostic::Diagnostic,
    engine::Engine,
    gpu::Number,
    shader::{TraceSite, limits::TRACE_ENTRIES},
};

#[derive(clap::Args)]
pub struct Probe {
    #[command(flatten)]
    choice: Choice,
    /// The pixel, counted from the bottom left
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| pair::<i64>(text, &[','], "120,45"))]
    at: [i64; 2],
    /// Print a JSON array of {"line", "name", "value"}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    canvas: Canvas,
}

#[derive(Serialize)]
struct ProbeRow<'a> {
    /// The file that the line is in, if it is not the pass's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    line: usize,
    name: &'a str,
    #[serde(serialize_with = "as_json")]
    value: &'a [Number],
}

/// JSON has no NaN and no infinity, so those are strings. A bool is 0 or 1.
fn as_json<S: serde::Serializer>(numbers: &[Number], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Json {
        Float(f32),
        Whole(i64),
        Word(String),
    }
    serializer.collect_seq(numbers.iter().map(|&number| match number {
        Number::Float(value) if value.is_finite() => Json::Float(value),
        Number::Float(_) => Json::Word(number.to_string()),
        Number::Int(value) => Json::Whole(value.into()),
        Number::Uint(value) => Json::Whole(value.into()),
        Number::Bool(value) => Json::Whole(value.into()),
    }))
}

impl Probe {
    pub fn run(self, engine: &Engine) -> CommandResult {
        let chosen = self.choice.load()?;
        let (sketch, size) =
            (chosen.sketch(&self.canvas.sliders)?, self.canvas.size()?.unwrap_or(chosen.lesson.default_size()));
        if (0..2).any(|axis| !(0..size[axis].into()).contains(&self.at[axis])) {
            let problem = Diagnostic::error(format!(
                "the pixel {},{} lies outside the {}x{} canvas",
                self.at[0], self.at[1], size[0], size[1]
            ));
            return Err(problem.hint(format!("`--at` runs from 0,0 to {},{}", size[0] - 1, size[1] - 1)).into());
        }
        let trace = engine.trace(&sketch, size, &self.canvas.inputs(), self.at.map(|along| along as u32));
        let trace = trace.map_err(|problems| chosen.locate(&sketch, problems))?;
        let files = sketch.files();
        let row = |(site, name, value): (&TraceSite, _, _)| ProbeRow {
            file: site.file.map(|file| files[file].0),
            line: site.line,
            name,
            value,
        };
        let mut rows: Vec<_> = trace.assignments_at().map(row).collect();
        let color = trace.color.map(|color| color.map(Number::Float));
        if trace.is_cut {
            output::note(&format!(
                "note: the trace is cut after {TRACE_ENTRIES} entries; the last row is the final colour"
            ));
            let last = trace.compiled.color_assignment();
            rows.extend(last.zip(color.as_ref()).map(|((line, name), value)| ProbeRow {
                file: None,
                line,
                name,
                value,
            }));
        }
        if color.is_none() {
            output::note("note: the shader discards this pixel, so it stays black");
        }
        let lines: Vec<_> = if self.json {
            rows.iter().filter_map(|row| serde_json::to_string(row).ok()).collect()
        } else {
            rows.iter().map(ProbeRow::to_string).collect()
        };
        output::print(&if self.json { format!("[\n{}\n]\n", lines.join(",\n")) } else { lines.concat() })
    }
}

impl std::fmt::Display for ProbeRow<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let numbers: Vec<_> = self.value.iter().map(Number::to_string).collect();
        let (open, close) = if numbers.len() > 1 { ("(", ")") } else { ("", "") };
        let place = self.file.map_or(self.line.to_string(), |file| format!("{file}:{}", self.line));
        writeln!(f, "{place:>4}  {} = {open}{}{close}", self.name, numbers.join(", "))
    }
}
