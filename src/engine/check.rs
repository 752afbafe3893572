//! Tests a lesson on the GPU: each step draws, its claims hold, and each exercise has something to solve.

use std::{collections::HashSet, time::Duration};

use super::{Engine, Pool, Problems, ShaderTraits, Sketch, TO_THE_END, undefined_maths};
use crate::{
    diagnostic::{Diagnostic, deduplicate, deduplicate_by},
    glsl::{Outline, literal::Scalar},
    gpu::{Axis, DrawError, Inputs, Sampling, Settings, Size},
    lesson::{Expect, Lesson, Step},
    shader::{Variant, Watch, inputs::Known},
};

const DEFAULT_TOLERANCE: f32 = 0.01;
/// The times at which an animated shader is checked, in seconds after the given time.
const MOMENTS: [f32; 3] = [0.0, 1.5, 7.3];
/// The same for a project with buffers. These are early, as every frame up to them must be drawn.
const EARLY_MOMENTS: [f32; 2] = [0.0, 0.1];
/// A shader that would take longer than this to draw is checked for endless loops only at the pixels that the scan
/// samples.
const WHOLE_PICTURE_TIME: Duration = Duration::from_millis(300);
/// The same goes for a larger canvas than this, as the scan needs 20 bytes for each pixel.
const WHOLE_PICTURE_PIXELS: u32 = 3840 * 2160;

/// What the command line may change.
#[derive(Default)]
pub struct Conditions {
    pub size: Option<Size>,
    pub time: f32,
    pub settings: Settings,
}

/// Every problem of the lessons' steps, each at its place in its file.
pub fn lessons(pool: &Pool, lessons: &[Lesson], conditions: &Conditions) -> Problems {
    let steps: Vec<_> = lessons.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))).collect();
    let found = pool.map(&steps, |engine, &(lesson, step)| self::step(engine, lesson, step, conditions));
    // A faulty line is in every later step too, so report it once. What follows a message's colon holds values that
    // vary by step.
    deduplicate_by(found.into_iter().flatten(), |message| message.split_once(':').map_or(message, |(kind, _)| kind))
}

fn step(engine: &Engine, lesson: &Lesson, step: &Step, conditions: &Conditions) -> Problems {
    let sketch = Sketch::of_step(lesson, step, &conditions.settings);
    let found = shader(engine, &sketch, conditions.size.unwrap_or(lesson.default_size()), conditions.time)
        .unwrap_or_else(|errors| errors);
    let mut problems: Problems = found.into_iter().map(|problem| lesson.locate(step, &sketch.text, problem)).collect();
    if problems.iter().any(Diagnostic::is_error) {
        return problems;
    }
    let mut report = |found: Problems, span: &crate::diagnostic::Span| {
        problems.extend(
            found.into_iter().take(1).map(|problem| problem.fixed_by(None).at(span.clone()).within(&lesson.source)),
        );
    };
    if let Some((expression, span)) = &step.watch {
        let job = sketch
            .at_name(&step.focus)
            .unwrap_or(sketch.clone())
            .job(Variant::Watch(Watch { expression: expression.clone(), occurrence: None }));
        report(engine.compiler().compile(&job).err().unwrap_or_default(), span);
    }
    for (claim, span) in &step.expects {
        report(expect(engine, lesson, step, claim).err().unwrap_or_default(), span);
    }
    problems.extend(
        super::check_questions::problems(engine, lesson, step).into_iter().map(|found| found.within(&lesson.source)),
    );
    problems
}

/// A shader's warnings, or its errors.
pub fn shader(engine: &Engine, sketch: &Sketch, canvas: Size, time: f32) -> Result<Problems, Problems> {
    // For a plain shader, only the scan's pipeline is built, which saves the driver one compile.
    let mut warnings = match sketch.project() {
        Some(_) => engine.warnings(sketch)?,
        None => {
            engine.compiler().compile(&sketch.job(Variant::Picture))?;
            sketch.warnings(&*engine.program(sketch, &Variant::Scan)?)
        }
    };
    let traits = sketch.project().map(|_| engine.traits(sketch)).transpose()?;
    for in_view in sketch.each_pass() {
        warnings.extend(undefined_in_pass(engine, &in_view, traits, canvas, time)?);
    }
    Ok(deduplicate(warnings))
}

/// Looks for undefined maths and endless loops in the pass in view. Only a project has `traits` here.
fn undefined_in_pass(
    engine: &Engine,
    sketch: &Sketch,
    traits: Option<ShaderTraits>,
    canvas: Size,
    time: f32,
) -> Result<Problems, Problems> {
    let plain = engine.compiler().compile(&sketch.job(Variant::Picture))?;
    let (program, mut warnings) = (engine.program(sketch, &Variant::Scan)?, Problems::new());
    let mut seen = HashSet::new();
    let moments = match traits.map_or(program.reads(Known::follows_clock), |traits| traits.follows_clock) {
        true if sketch.has_memory() => &EARLY_MOMENTS[..],
        true => &MOMENTS,
        false => &MOMENTS[..1],
    };
    // Skip a shader that has no checks and no loops. A project is always drawn, to find images that do not decode.
    for moment in
        moments.iter().filter(|_| !program.compiled.checks.is_empty() || !plain.loops.is_empty() || traits.is_some())
    {
        let call = engine.draw_call(sketch, &Variant::Scan, canvas, &Inputs::at_time(time + moment))?;
        let findings = engine.run(sketch, |gpu| gpu.scan(&call, TO_THE_END))?;
        let new = findings.iter().filter(|finding| seen.insert(finding.check));
        warnings.extend(new.map(|finding| undefined_maths(&call, finding, sketch)));
    }
    if !plain.loops.is_empty()
        && canvas[0] * canvas[1] <= WHOLE_PICTURE_PIXELS
        && program.time_for(canvas[0] * canvas[1]).is_none_or(|needed| needed < WHOLE_PICTURE_TIME)
    {
        let call = engine.draw_call(sketch, &Variant::Scan, canvas, &Inputs::at_time(time))?;
        engine.run(sketch, |gpu| match gpu.texture(&call, Sampling::EXACT, &|left| left < WHOLE_PICTURE_TIME) {
            Ok(_) | Err(DrawError::Cancelled) => Ok(()),
            Err(fault) => Err(fault),
        })?;
    }
    Ok(warnings)
}

fn expect(engine: &Engine, lesson: &Lesson, step: &Step, claim: &Expect) -> Result<(), Problems> {
    if !claim.at.iter().all(|share| (0.0..=1.0).contains(share)) {
        return Err(Diagnostic::error("`at` lies outside the canvas")
            .hint("give two shares from 0 to 1, from the bottom left")
            .into());
    }
    let settings: Settings = claim.set.iter().map(|(name, value)| (name.clone(), value.as_slice().to_vec())).collect();
    check_settings(&settings, &[(lesson, step)])?;
    let (sketch, canvas) = (Sketch::of_step(lesson, step, &settings), lesson.default_size());
    let sketch = claim.pass.as_ref().map_or(Ok(sketch.clone()), |pass| sketch.at_name(pass))?;
    let pixel = Expect::pixel_at(claim.at, canvas);
    let (inputs, wanted) = (
        claim.frame.map_or(Inputs::at_time(claim.time), |frame| Inputs::default().in_frame(frame)),
        claim.equals.as_slice(),
    );
    let trace = engine.trace(&sketch, canvas, &inputs, pixel)?;
    let found = match claim.value.as_deref().map(str::trim) {
        None => trace.color.unwrap_or([0.0, 0.0, 0.0, 1.0])[..if wanted.len() == 4 { 4 } else { 3 }].to_vec(),
        Some(value) => match trace.assignments().rfind(|found| found.1 == value).filter(|_| !trace.is_cut) {
            Some((.., numbers)) => numbers.iter().map(|number| number.as_f32()).collect(),
            None => {
                let call = engine.draw_call(
                    &sketch,
                    &Variant::Watch(Watch { expression: value.into(), occurrence: None }),
                    canvas,
                    &inputs,
                )?;
                engine.run(&sketch, |gpu| gpu.line(&call, pixel, Axis::Row, TO_THE_END))?[pixel[0] as usize]
                    .numbers()
                    .to_vec()
            }
        },
    };
    let tolerance = claim.tolerance.unwrap_or(DEFAULT_TOLERANCE);
    let is_close = |(found, wanted): (&f32, &f32)| {
        found == wanted || (found - wanted).abs() <= tolerance || (found.is_nan() && wanted.is_nan())
    };
    if found.len() == wanted.len() && found.iter().zip(wanted).all(is_close) {
        return Ok(());
    }
    let what = claim.value.as_ref().map_or("the colour".into(), |value| format!("`{value}`"));
    let found = if found.is_empty() { "never computed".into() } else { format!("{found:?}") };
    let message =
        format!("this `expect` is false: at {:?} in step `{}`, {what} is {found}, not {wanted:?}", claim.at, step.id);
    Err(Diagnostic::error(message).hint("fix the code or the claim, and the prose that states it").into())
}

/// Refuses a setting that names nothing in any of the steps, or has the wrong number of parts.
pub fn check_settings(settings: &Settings, steps: &[(&Lesson, &Step)]) -> Result<(), Diagnostic> {
    for (name, value) in settings {
        let of_step = |&(lesson, step): &(&Lesson, &Step)| {
            let texts = lesson.texts_of(step);
            texts.iter().find_map(|text| Sketch::slider_variable(&Outline::new(text), &lesson.params, name))
        };
        let shapes = steps.iter().filter_map(of_step).map(|variable| variable.shape);
        let has_fraction = value.iter().any(|number| number.fract() != 0.0);
        match shapes.clone().next() {
            Some(shape) if has_fraction && shapes.clone().all(|shape| shape.scalar != Scalar::Float) => {
                let problem = Diagnostic::error(format!("`{name}` has the type {shape}, which holds no fractions"));
                return Err(problem.hint("give it a whole number"));
            }
            Some(shape) if shapes.clone().all(|shape| shape.fit(value).is_none()) => {
                let problem =
                    Diagnostic::error(format!("`{name}` is a {shape}, and {} numbers were given", value.len()));
                return Err(problem.hint(format!("give it {}, with commas between them", shape.width)));
            }
            None if Known::of(name).is_none() => {
                let controls =
                    steps.iter().flat_map(|(lesson, step)| Sketch::of_step(lesson, step, &Settings::new()).controls);
                let names: indexmap::IndexSet<_> = controls.map(|control| control.name).collect();
                return Err(Diagnostic::error(format!("there is no param `{name}` in this shader"))
                    .choose_from(name, names.iter().map(String::as_str))
                    .hint("a param is a uniform, or a variable that is set to a plain number"));
            }
            _ => {}
        }
    }
    Ok(())
}
