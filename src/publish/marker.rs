//! The HTML comments by which an article says what Markdown cannot: `<!-- step id="line" from="blank" -->`.
//! A comment holds such pairs, or TOML.

use serde::Deserialize;

use super::toml_text::{self, quoted};
use crate::lesson::{Exercise, Expect, Lesson, Params, Slip, Step, unified};
use crate::project::{Bindings, Part};

/// Stands before a step's fence, or alone for a step that keeps its shader.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct StepMarker {
    pub id: Option<String>,
    pub from: Option<String>,
    pub title: Option<String>,
    pub watch: Option<String>,
    pub exercise: Option<Exercise>,
    pub expect: Vec<Expect>,
    pub predict: bool,
    pub question: Option<String>,
    pub basics: Option<String>,
    pub slips: Vec<SlipMarker>,
    /// The step's exact text, if the article had to alter it. It is used unless the article's version has been edited.
    pub text: Option<String>,
    /// The same for the shader.
    pub code: Option<String>,
    /// All of the image's channels, and all the other passes, where they are not the parent's.
    pub channels: Option<Bindings>,
    pub passes: Option<Vec<Part>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SlipMarker {
    pub diff: String,
    pub text: String,
    pub pass: Option<String>,
}

/// Opens an article that `export` wrote.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct LessonMarker {
    pub title: Option<String>,
    pub summary: String,
    pub part: Option<String>,
    pub language: Option<String>,
    /// Whether `$` starts maths.
    pub maths: bool,
    pub aspect: Option<f32>,
    pub params: Params,
}

pub enum Comment {
    Lesson(LessonMarker),
    /// It says `step`, and so is one even with no fence after it.
    Step(StepMarker),
    /// It only has keys, such as `id: line`.
    Keys(StepMarker),
    /// It is meant for us, and cannot be read for this reason.
    Faulty(String),
    Other,
}

impl Comment {
    pub fn read(html: &str) -> Self {
        let Some(body) = html.trim().strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->")) else {
            return Self::Other;
        };
        let after = |text, word| {
            let rest = str::trim(text).strip_prefix(word)?;
            (!rest.starts_with(char::is_alphanumeric)).then(|| rest.trim_start_matches([':', '-', ' ']))
        };
        let named = after(body, "shaderstep");
        let body = named.unwrap_or(body);
        let (lesson, step) = (after(body, "lesson").filter(|_| named.is_some()), after(body, "step"));
        let keys = lesson.or(step).unwrap_or(body);
        // `step: line` names the step.
        let keys = match keys.trim() {
            word if step.is_some() && body.contains(':') && !word.contains([' ', '\n', ':', '=']) => {
                &format!("id={word}")
            }
            keys => keys,
        };
        let is_meant = (named.or(lesson).or(step).is_some() && keys.contains('='))
            || ["id", "from"]
                .iter()
                .any(|key| keys.strip_prefix(key).is_some_and(|rest| rest.trim().starts_with(['=', ':'])));
        let table = keys.parse::<toml::Table>().or_else(|error| pairs(keys).ok_or(error));
        let comment = table.and_then(|table| match (lesson, step.or(named)) {
            (Some(_), _) => table.try_into().map(Self::Lesson),
            (None, Some(_)) => table.try_into().map(Self::Step),
            (None, None) if is_meant => table.try_into().map(Self::Keys),
            (None, None) => Ok(Self::Other),
        });
        comment.unwrap_or_else(|error| if is_meant { Self::Faulty(error.message().trim().into()) } else { Self::Other })
    }
}

/// Pairs as people type them: `id=line from="blank"`, or `id: line, from: blank`.
fn pairs(mut rest: &str) -> Option<toml::Table> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let mut table = toml::Table::new();
    while !rest.is_empty() {
        let (key, after) = rest.split_once([':', '='])?;
        let after = after.trim_start();
        let (value, after) = match after.chars().next()? {
            quote @ ('"' | '\'') => after[1..].split_once(quote)?,
            '“' => after.strip_prefix('“')?.split_once('”')?,
            _ => after.split_once(is_gap).unwrap_or((after, "")),
        };
        table.insert(key.trim().into(), value.into());
        rest = after.trim_start_matches(is_gap);
    }
    Some(table)
}

/// Wraps TOML in an HTML comment. Angle brackets occur only in strings, and are escaped so that they cannot end it.
fn comment(kind: &str, toml: &str) -> String {
    format!("<!-- {kind}\n{}-->\n", toml.replace('<', "\\u003C").replace('>', "\\u003E"))
}

impl StepMarker {
    /// A step's exercise, prediction, slips, claims and watch. A slip's diff is regenerated if moved sliders keep it
    /// from applying.
    pub fn of(lesson: &Lesson, step: &Step) -> Self {
        let start = lesson.parent_of(step).map(|parent| step.starting_parts(parent)).unwrap_or_default();
        let slip = |slip: &Slip| {
            let old = start.iter().find(|part| part.name == slip.pass).map_or("", |part| &part.code);
            let fits = crate::lesson::patch::apply(old, &slip.diff).is_ok();
            let diff = if fits { slip.diff.clone() } else { unified(old, &slip.code) };
            SlipMarker {
                diff,
                text: slip.text.clone(),
                pass: Some(slip.pass.clone()).filter(|pass| *pass != step.focus),
            }
        };
        Self {
            watch: step.watch.clone().map(|found| found.0),
            exercise: step.exercise.clone().map(|found| found.0),
            expect: step.expects.iter().map(|found| found.0.clone()).collect(),
            predict: step.prediction.is_some(),
            question: step.prediction.clone().filter(|question| !question.is_empty()),
            basics: step.basics.clone(),
            slips: step.slips.iter().map(slip).collect(),
            ..Self::default()
        }
    }

    pub fn needs_format_2(&self) -> bool {
        !self.slips.is_empty()
            || self.basics.is_some()
            || self.exercise.as_ref().is_some_and(Exercise::needs_format_2)
            || self.expect.iter().any(|claim| claim.frame.is_some())
    }

    pub fn written(&self) -> String {
        let string = |value: &Option<String>| value.as_deref().map(quoted);
        let part = |Part { name, code, channels }: &Part| {
            toml_text::inline(vec![
                ("name", Some(quoted(name))),
                ("code", Some(quoted(code))),
                ("channels", Some(toml_text::all_channels(channels))),
            ])
        };
        let toml = toml_text::lines(vec![
            ("id", string(&self.id)),
            ("from", string(&self.from)),
            ("title", string(&self.title)),
            ("watch", string(&self.watch)),
            ("exercise", self.exercise.as_ref().map(|found| toml_text::inline(toml_text::exercise(found, quoted)))),
            ("expect", toml_text::list(self.expect.iter().map(|claim| toml_text::inline(toml_text::expect(claim))))),
            ("predict", self.predict.then(|| true.to_string())),
            ("question", string(&self.question)),
            ("basics", string(&self.basics)),
            ("slips", toml_text::list(self.slips.iter().map(|slip| toml_text::inline(toml_text::slip(slip, quoted))))),
            ("text", string(&self.text)),
            ("code", string(&self.code)),
            ("channels", self.channels.as_ref().map(toml_text::all_channels)),
            (
                "passes",
                self.passes.as_ref().map(|passes| toml_text::list(passes.iter().map(part)).unwrap_or("[]".into())),
            ),
        ]);
        let is_short =
            |line: &str| (line.starts_with("id ") || line.starts_with("from ")) && !line.contains(['\\', '<', '>']);
        if toml.lines().all(is_short) {
            let pairs: String = toml.lines().map(|line| line.replacen(" = ", "=", 1) + " ").collect();
            return format!("<!-- step {pairs}-->\n");
        }
        comment("step", &toml)
    }
}

impl LessonMarker {
    pub fn of(lesson: &Lesson) -> Self {
        Self {
            title: Some(lesson.title.clone()),
            summary: lesson.summary.clone(),
            part: lesson.part.clone(),
            language: lesson.language.clone(),
            maths: lesson.has_maths,
            aspect: lesson.aspect,
            params: lesson.params.clone(),
        }
    }

    pub fn written(&self) -> String {
        let head = toml_text::lines(vec![
            ("title", self.title.as_deref().map(quoted)),
            ("summary", (!self.summary.is_empty()).then(|| quoted(&self.summary))),
            ("part", self.part.as_deref().map(quoted)),
            ("language", self.language.as_deref().map(quoted)),
            ("maths", self.maths.then(|| true.to_string())),
            ("aspect", self.aspect.map(toml_text::number)),
        ]);
        comment("shaderstep lesson", &(head + &self.params.iter().map(toml_text::param_table).collect::<String>()))
    }
}
