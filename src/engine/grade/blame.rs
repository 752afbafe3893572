//! Finds the first wrong value, by tracing the answer and the goal at a pixel where they differ. Only statements that
//! differ from the solution's are blamed, and a cause is reported only if fixing it makes the trial pass.

use std::collections::HashMap;

use super::{
    BlamedLine, Counterexample, Criterion, Feedback, Grader,
    compare::distance,
    statements::{Comparison, FlatStatement, StatementHunk},
    trials::{Trial, TrialPlan, Varied},
    values::is_close,
};
use crate::{
    engine::Sketch,
    glsl::Outline,
    gpu::{Inputs, Number, Sampling, Trace},
    shader::{TraceEvent, ValueRole, Variant},
};

/// The most candidate causes that are tested. Each test costs a compile.
const MOST_TESTS: usize = 5;
/// The search for the most wrong pixel samples about this many rows.
const SEARCHED_ROWS: u32 = 200;

/// One value that a shader computed at the pixel.
#[derive(Clone, Copy)]
struct TracedValue<'a> {
    name: &'a str,
    /// An index into the file's statements.
    statement: usize,
    numbers: &'a [Number],
}

/// A value of the answer, and the one that the goal has in its place.
struct Pair<'a> {
    given: TracedValue<'a>,
    wanted: TracedValue<'a>,
}

impl Pair<'_> {
    fn agrees(&self) -> bool {
        let [given, wanted] = [self.given.numbers, self.wanted.numbers];
        given.iter().zip(wanted).all(|(a, b)| is_close(a.as_f32(), b.as_f32()))
    }
}

/// The assigned and returned values of the file in view, in the order run.
fn values<'a>(trace: &'a Trace, statements: &[FlatStatement]) -> Vec<TracedValue<'a>> {
    let mut met = HashMap::<_, usize>::new();
    let of_site = |site: &'a crate::shader::TraceSite| {
        let TraceEvent::Value { role: ValueRole::Assigned | ValueRole::Returned, name, .. } = &site.event else {
            return None;
        };
        let first = statements.partition_point(|statement| *statement.lines.end() < site.line);
        let on_line = (first..statements.len()).take_while(|&index| *statements[index].lines.start() <= site.line);
        let setters = Vec::from_iter(on_line.filter(|&index| statements[index].sets(name)));
        let nth = met.entry((site.line, name)).and_modify(|count| *count += 1).or_default();
        Some((&**name, *setters.get(*nth).or(setters.last()).filter(|_| site.file.is_none())?))
    };
    let sites = Vec::from_iter(trace.compiled.sites.iter().map(of_site));
    let value = |entry: &'a crate::gpu::Entry| {
        sites[entry.site].map(|(name, statement)| TracedValue { name, statement, numbers: &entry.value })
    };
    trace.entries.iter().filter_map(value).collect()
}

/// For each statement, the function that holds it.
fn functions<'a>(text: &'a str, statements: &[FlatStatement]) -> Vec<&'a str> {
    let outline = Outline::new(text);
    let function = |statement: &FlatStatement| outline.function_at(outline.index_at(statement.span().start));
    let name = |name| if name == "mainImage" { "main" } else { name };
    statements.iter().map(|statement| function(statement).map_or("", |found| name(found.name.text))).collect()
}

/// Pairs the answer's values with the goal's of the same variable and function. If both texts assign the variable in
/// equally many statements, the nth execution of each is paired. Otherwise only the final values are.
fn pairs<'a>(
    given: &[TracedValue<'a>],
    wanted: &[TracedValue<'a>],
    texts: &Comparison,
    functions: &[Vec<&str>; 2],
) -> Vec<Pair<'a>> {
    let mut setters = HashMap::new();
    let mut setters_of = |side: usize, function: &'_ str, name: &'a str| -> Vec<usize> {
        let all = [&texts.answer, &texts.solution][side];
        let find =
            || Vec::from_iter((0..all.len()).filter(|&at| functions[side][at] == function && all[at].sets(name)));
        setters.entry((side, function.to_owned(), name)).or_insert_with(find).clone()
    };
    let (mut runs, mut lasts) = (HashMap::<_, Vec<TracedValue>>::new(), [HashMap::new(), HashMap::new()]);
    wanted.iter().for_each(|value| runs.entry((value.statement, value.name)).or_default().push(*value));
    for (side, values) in [given, wanted].into_iter().enumerate() {
        lasts[side].extend(values.iter().enumerate().map(|(at, own)| ((functions[side][own.statement], own.name), at)));
    }
    let (mut counts, mut totals) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    given.iter().for_each(|value| *totals.entry((value.statement, value.name)).or_default() += 1);
    let pair = |(at, &given): (usize, &TracedValue<'a>)| {
        let variable = (functions[0][given.statement], given.name);
        let [own, others] = [0, 1].map(|side| setters_of(side, variable.0, given.name));
        let nth = *counts.entry((given.statement, given.name)).and_modify(|count| *count += 1).or_default();
        let partner = own.iter().position(|&setter| setter == given.statement).filter(|_| own.len() == others.len());
        // If a statement ran more or less often than its counterpart, only their first executions can be compared.
        let is_in_step = |runs: &&Vec<TracedValue>| nth == 0 || runs.len() == totals[&(given.statement, given.name)];
        let in_step =
            partner.and_then(|partner| runs.get(&(others[partner], given.name)).filter(is_in_step)?.get(nth).copied());
        let last = || (lasts[0][&variable] == at).then(|| Some(wanted[*lasts[1].get(&variable)?])).flatten();
        let wanted = in_step.or_else(last).filter(|wanted| wanted.numbers.len() == given.numbers.len())?;
        Some(Pair { given, wanted })
    };
    given.iter().enumerate().filter_map(pair).collect()
}

/// Formats both values, with four decimals if two do not tell them apart.
fn format_pair(pair: &Pair) -> [String; 2] {
    let with = |digits: usize| {
        [pair.given, pair.wanted].map(|value| {
            let number = |number: &Number| match number {
                Number::Float(value) if value.is_nan() => "not a number".into(),
                Number::Float(value) => (format!("{value:.digits$}").parse().unwrap_or(*value) + 0.0).to_string(),
                other => other.to_string(),
            };
            let numbers = Vec::from_iter(value.numbers.iter().map(number));
            if let [one] = &numbers[..] { one.clone() } else { format!("({})", numbers.join(", ")) }
        })
    };
    Some(with(2)).filter(|[given, wanted]| given != wanted).unwrap_or_else(|| with(4))
}

/// One search for a cause. The answer has its sliders set for the failed trial, and the file that differs in view.
struct Search<'a> {
    grader: &'a Grader<'a>,
    trial: &'a Trial<'a>,
    answer: &'a Sketch,
    texts: Comparison<'a>,
}

impl Search<'_> {
    fn is_fixed_by(&self, text: String) -> bool {
        let answer = self.answer.with_text(&self.grader.task.params, text.into());
        Grader { answer: &answer, ..*self.grader }.passes(self.trial)
    }

    /// The wrong value to report: the first that plays the same role as in the solution, or else the last.
    fn first_wrong<'a>(&self, pairs: &'a [Pair<'a>], color: &str) -> Option<&'a Pair<'a>> {
        let texts = &self.texts;
        let dependencies = match &self.grader.task.criterion {
            Criterion::Variables(names) => Some(texts.dependencies(names)),
            _ => None,
        };
        let mut candidates = Vec::<&Pair>::new();
        for pair in pairs.iter().filter(|pair| !pair.agrees() && texts.hunk_of(pair.given.statement).is_some()) {
            let TracedValue { name, statement, .. } = pair.given;
            // The output colour is wrong whatever the cause. Blame it only if it reads no variable of the learner's
            // own, which cannot be checked.
            let is_known = |name: &str| texts.solution.iter().any(|statement| statement.names().any(|own| own == name));
            let is_own = |name: &&str| !is_known(name) && texts.answer.iter().any(|statement| statement.sets(name));
            let is_informative = name != color || !texts.answer[statement].names().any(|name| is_own(&name));
            let is_new = candidates.iter().all(|known| known.given.statement != statement);
            if is_new && is_informative && dependencies.as_ref().is_none_or(|dependencies| dependencies.contains(name))
            {
                candidates.push(pair);
            }
        }
        let means_the_same = |pair: &&&Pair| {
            let Pair { given, wanted } = pair;
            let mut later = (given.statement + 1..texts.answer.len()).filter(|&at| texts.hunk_of(at).is_some());
            let hunk = StatementHunk {
                answer: given.statement..given.statement + 1,
                solution: wanted.statement..wanted.statement + 1,
            };
            !later.any(|at| texts.answer[at].names().any(|name| name == given.name))
                || self.is_fixed_by(texts.with_solution_hunk(&hunk))
        };
        let (last, earlier) = candidates.split_last()?;
        Some(earlier.iter().take(MOST_TESTS).find(means_the_same).unwrap_or(last))
    }

    /// Feedback for an assignment that is right but out of order: moving it past another assignment of its variable
    /// fixes the answer.
    fn misplaced(&self, TracedValue { name, statement, .. }: TracedValue) -> Option<String> {
        let all = &self.texts.answer;
        let others = (0..all.len()).filter(|&at| at != statement && all[at].is_plain_assignment(name));
        let mut others = Vec::from_iter(others.filter(|_| all[statement].is_plain_assignment(name)));
        others.sort_by_key(|at| at.abs_diff(statement));
        let is_fixed_there = |&other: &usize| {
            let to = if other < statement { all[other].span().start } else { all[other].span().end };
            self.is_fixed_by(self.texts.moved(statement, to))
        };
        let other = others.into_iter().take(MOST_TESTS).find(is_fixed_there)?;
        let when = if other < statement { "late" } else { "early" };
        Some(format!("This line is right, but it comes too {when}: the order of the lines that set `{name}` matters."))
    }

    /// The fallback without a trace: the line of a one-statement hunk that alone makes the answer wrong.
    fn line_by_text(&self) -> Option<usize> {
        let hunks = &self.texts.hunks;
        let is_to_blame =
            |hunk: &&StatementHunk| hunks.len() == 1 || self.is_fixed_by(self.texts.with_solution_hunk(hunk));
        let hunk = hunks.iter().filter(|hunk| hunk.answer.len() == 1).take(MOST_TESTS).find(is_to_blame)?;
        Some(self.texts.line_in(hunk.answer.start))
    }

    fn sentence(&self, wrong: &Pair, pairs: &[Pair], function: &str) -> String {
        let (TracedValue { name, statement, .. }, [given, wanted]) = (wrong.given, format_pair(wrong));
        let earlier = &pairs[..pairs.iter().position(|pair| std::ptr::eq(pair, wrong)).unwrap_or(0)];
        let reads = |pair: &&Pair| {
            pair.given.name != name && self.texts.answer[statement].names().any(|own| own == pair.given.name)
        };
        let is_slider = |pair: &&Pair| self.answer.control(pair.given.name).is_some();
        let right = earlier.iter().filter(|pair| !is_slider(pair)).rfind(reads).filter(|pair| pair.agrees());
        let right = right.map_or(String::new(), |pair| format!("`{}` is right, but ", pair.given.name));
        // If the solution assigns a literal here, printing the right value would give the answer away.
        let is_written = self.texts.solution[wrong.wanted.statement].names().all(|own| own == name);
        match name {
            _ if is_written && name != "return" => {
                let way = match (wrong.given.numbers, wrong.wanted.numbers) {
                    ([own], [other]) if own.as_f32() < other.as_f32() => "too small",
                    ([own], [other]) if own.as_f32() > other.as_f32() => "too large",
                    _ => "not the goal's",
                };
                format!("At this pixel your `{name}` is {given}, which is {way}.")
            }
            "return" => format!("At this pixel {right}your `{function}` returns {given} and should return {wanted}."),
            _ => format!("At this pixel {right}your `{name}` is {given} and should be {wanted}."),
        }
    }
}

impl Grader<'_> {
    /// Adds the cause of a failed trial, as far as it can be found, to its message.
    pub(super) fn blame(&self, plan: &TrialPlan, trial: &Trial, words: String) -> Feedback {
        let [answer, goal] = [self.answer, &self.task.goal].map(|sketch| self.set_for(sketch, trial));
        let differs = |(name, text): &(&str, &std::sync::Arc<str>)| {
            goal.text_of(name).is_some_and(|wanted| !Comparison::new(text, wanted).hunks.is_empty())
        };
        let file = answer.files().into_iter().find(differs).map_or(answer.file_name(), |found| found.0);
        let [answer, goal] = [&answer, &goal].map(|sketch| sketch.at_name(file).unwrap_or_else(|_| sketch.clone()));
        let search = Search { grader: self, trial, answer: &answer, texts: Comparison::new(&answer.text, &goal.text) };
        let blamed = |line| BlamedLine { file: file.into(), line };
        let counterexample = self.counterexample(plan, trial).map(Box::new);
        let traced = |counterexample: &Counterexample| {
            let [given, wanted] = [&answer, &goal].map(|sketch| {
                let call = self
                    .engine
                    .draw_call(sketch, &Variant::Trace, counterexample.canvas, &counterexample.inputs)
                    .ok()?;
                let trace = self.engine.run(sketch, |gpu| gpu.trace(&call, counterexample.pixel, self.pace)).ok()?;
                Some(sketch.localize(trace))
            });
            let (given, wanted, texts) = (given?, wanted?, &search.texts);
            let functions = [functions(&answer.text, &texts.answer), functions(&goal.text, &texts.solution)];
            let pairs = pairs(&values(&given, &texts.answer), &values(&wanted, &texts.solution), texts, &functions);
            let wrong = search.first_wrong(&pairs, &given.compiled.color_name)?;
            let order =
                || texts.is_reordering().then(|| "Your lines are the right ones, but their order is not.".into());
            let cause = search.misplaced(wrong.given).or_else(order).map_or(String::new(), |cause| format!(" {cause}"));
            let sentence = search.sentence(wrong, &pairs, functions[0][wrong.given.statement]) + &cause;
            Some((texts.line_in(wrong.given.statement), sentence))
        };
        match counterexample.as_deref().and_then(traced) {
            Some((line, sentence)) => {
                Feedback { message: format!("{words} {sentence}"), line: Some(blamed(line)), counterexample }
            }
            None => Feedback { message: words, line: search.line_by_text().map(blamed), counterexample },
        }
    }

    /// A pixel at which the answer is wrong: on the learner's own canvas if possible, or else on the trial's.
    fn counterexample(&self, plan: &TrialPlan, trial: &Trial) -> Option<Counterexample> {
        let is_bound_to_canvas = plan.has_memory || plan.follows_pointer || matches!(trial.varied, Varied::Canvas);
        let canvases = self.task.canvas.filter(|_| !is_bound_to_canvas).into_iter().chain([trial.size]);
        // Reset the mouse if neither shader reads it, so that the learner need not reproduce it.
        let inputs = Inputs {
            mouse: if plan.follows_pointer { trial.inputs.mouse } else { Default::default() },
            ..trial.inputs.clone()
        };
        canvases.into_iter().find_map(|canvas| {
            let trial = Trial { size: canvas, stride: 1, quick_size: None, inputs: inputs.clone(), ..trial.clone() };
            let pixel = match &self.task.criterion {
                Criterion::Variables(names) => names.iter().find_map(|name| self.wrong_value(name, &trial).ok()?)?,
                _ => self
                    .most_wrong_pixel(&trial, if plan.has_derivatives { 1 } else { (canvas[1] / SEARCHED_ROWS) | 1 })?,
            };
            Some(Counterexample { canvas, pixel, inputs: trial.inputs, settings: trial.settings })
        })
    }

    /// The pixel with the largest error over itself and its four neighbours, away from the edge. Pixels are sampled
    /// `stride` apart.
    fn most_wrong_pixel(&self, trial: &Trial, stride: u32) -> Option<[u32; 2]> {
        let [given, goal] = [self.answer, &self.task.goal].map(|sketch| {
            let sketch = self.set_for(sketch, trial);
            let call = self.engine.draw_call(&sketch, &Variant::Picture, trial.size, &trial.inputs).ok()?;
            self.engine
                .run(&sketch, |gpu| gpu.picture(&call, Sampling { coarseness: stride, ..Sampling::EXACT }, self.pace))
                .ok()
        });
        let (given, goal) = (given?, goal?);
        let ([width, height], off) = (goal.size, |x, y| u32::from(distance(given.at(x, y), goal.at(x, y))));
        let score = |&(x, y): &(u32, u32)| {
            let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|(x, y)| off(x, y));
            let from_centre = (2 * x).abs_diff(width) + (2 * y).abs_diff(height);
            ((off(x, y) + around.iter().sum::<u32>()).div_ceil(16), std::cmp::Reverse(from_centre))
        };
        let inner = (1..height.saturating_sub(1)).flat_map(|y| (1..width.saturating_sub(1)).map(move |x| (x, y)));
        let (x, y) = inner.filter(|&(x, y)| off(x, y) > 0).max_by_key(score)?;
        Some([(x, 0), (y, 1)].map(|(at, axis)| (2 * at + 1) * trial.size[axis] / (2 * goal.size[axis])))
    }
}
