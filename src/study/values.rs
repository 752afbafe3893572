//! Maps a pixel's trace to the lines of the code. A pass is one iteration of a loop or one call of a function, and each
//! line shows its values for the chosen pass.

use std::collections::BTreeMap;

use crate::{
    diagnostic::Span,
    glsl::Outline,
    gpu::{Number, Trace},
    shader::{TraceEvent, ValueRole},
};

/// The passes that the learner has picked, by the line of the loop or function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChosenPasses {
    passes: BTreeMap<usize, usize>,
    /// The line of the latest pick. Loops and functions with no pick of their own follow it.
    latest: Option<usize>,
}

impl ChosenPasses {
    pub fn pick(&mut self, line: usize, pass: usize) {
        self.passes.insert(line, pass);
        self.latest = Some(line);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TracedValue {
    pub role: ValueRole,
    pub name: String,
    pub numbers: Vec<Number>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes {
    /// From 0.
    pub chosen: usize,
    pub count: usize,
    pub is_loop: bool,
    /// How many passes of this region ran before the chosen one, in all.
    pub ordinal: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineValues {
    pub values: Vec<TracedValue>,
    /// On the first line of a loop or function that ran more than once.
    pub passes: Option<Passes>,
    pub ran: bool,
    /// The first line of the innermost loop or function around it.
    pub region_line: usize,
}

/// The chosen pass of a region, as ranges of the trace.
#[derive(Clone, Default)]
struct PassRange {
    body: Span,
    /// The loop's test and update that ran just before it.
    loop_header: Span,
}

/// Every line of `text` that has code, by its number from 1.
pub fn by_line(trace: &Trace, text: &str, picked: &ChosenPasses) -> BTreeMap<usize, LineValues> {
    let compiled = &trace.compiled;
    let mut starts = vec![Vec::new(); compiled.regions.len()];
    for (index, entry) in trace.entries.iter().enumerate() {
        if matches!(trace.site(entry).event, TraceEvent::Ran { starts_pass: true, .. }) {
            starts[trace.site(entry).region].push(index);
        }
    }
    let mut lines = BTreeMap::<usize, LineValues>::new();
    // A region with no pick shows its last pass before the end of the latest pick, so a call follows the loop around
    // it.
    let (unfocused, _) = pass_ranges(trace, &starts, picked, usize::MAX);
    let latest = compiled.regions.iter().position(|region| Some(region.line) == picked.latest);
    let (pass_ranges, passes) =
        pass_ranges(trace, &starts, picked, latest.map_or(usize::MAX, |region| unfocused[region].body.end));
    for site in &compiled.sites {
        let TraceEvent::Ran { lines: own, .. } = &site.event else { continue };
        for &line in own {
            // A line that is missing from a truncated trace may still have run.
            lines.insert(
                line,
                LineValues {
                    ran: trace.is_cut,
                    region_line: compiled.regions[site.region].line,
                    ..LineValues::default()
                },
            );
        }
    }
    for (index, entry) in trace.entries.iter().enumerate() {
        let (site, range) = (trace.site(entry), &pass_ranges[trace.site(entry).region]);
        match &site.event {
            TraceEvent::Ran { lines: own, .. }
                if range.body.contains(&index) || range.loop_header.contains(&index) && site.between_passes =>
            {
                own.iter().for_each(|line| lines.entry(*line).or_default().ran = true);
            }
            TraceEvent::Value { role: ValueRole::Read { .. }, .. } => {}
            TraceEvent::Value { .. } if site.file.is_some() => {}
            TraceEvent::Value { role, name, .. }
                if if site.between_passes { &range.loop_header } else { &range.body }.contains(&index) =>
            {
                let line = lines.entry(site.line).or_default();
                line.ran = true;
                line.values.retain(|earlier| earlier.name != *name);
                line.values.push(TracedValue { role: *role, name: name.clone(), numbers: entry.value.clone() });
            }
            _ => {}
        }
    }
    for (region, passes) in compiled.regions.iter().zip(passes).filter(|(_, passes)| passes.count > 1) {
        let line = lines.entry(region.line).or_default();
        (line.passes, line.ran) = (line.passes.or(Some(passes)), true);
    }
    add_what_the_text_says(&mut lines, &Outline::new(text));
    lines
}

/// Corrects the trace from the source: marks functions that never ran, which the compiler may have dropped, and removes
/// the meaningless incoming values of `out` parameters.
fn add_what_the_text_says(lines: &mut BTreeMap<usize, LineValues>, outline: &Outline) {
    let breaks: Vec<_> = outline.text.match_indices('\n').map(|found| found.0).collect();
    let line_at = |byte: usize| breaks.partition_point(|&at| at < byte) + 1;
    for function in &outline.functions {
        let own = line_at(function.header.start)..=line_at(outline.bytes(&function.body).end);
        if lines.range(own.clone()).all(|(_, line)| !line.ran) {
            lines.extend(own.map(|line| (line, LineValues::default())));
        }
    }
    for parameter in outline.declarations.iter().filter(|found| outline.qualifier(found, "out").is_some()) {
        if let Some(line) = lines.get_mut(&line_at(parameter.name.start)) {
            line.values.retain(|value| value.role != ValueRole::Argument || value.name != parameter.name.text);
        }
    }
}

fn pass_ranges(
    trace: &Trace,
    starts: &[Vec<usize>],
    picked: &ChosenPasses,
    focus: usize,
) -> (Vec<PassRange>, Vec<Passes>) {
    let (mut pass_ranges, mut all_passes) = (Vec::<PassRange>::new(), Vec::new());
    for (region, starts) in trace.compiled.regions.iter().zip(starts) {
        let outer = region.parent.map_or(0..trace.entries.len(), |parent| pass_ranges[parent].body.clone());
        let first = starts.partition_point(|&start| start < outer.start);
        let own = &starts[first..starts.partition_point(|&start| start < outer.end).max(first)];
        let usual = own.partition_point(|&start| start < focus).saturating_sub(1);
        let chosen = picked.passes.get(&region.line).map_or(usual, |&pass| pass.min(own.len().saturating_sub(1)));
        let start = own.get(chosen).copied().unwrap_or(outer.end);
        let loop_header = chosen.checked_sub(1).map_or(outer.start, |before| own[before])..start;
        pass_ranges.push(PassRange { body: start..own.get(chosen + 1).copied().unwrap_or(outer.end), loop_header });
        all_passes.push(Passes { chosen, count: own.len(), is_loop: region.parent.is_some(), ordinal: first + chosen });
    }
    (pass_ranges, all_passes)
}
