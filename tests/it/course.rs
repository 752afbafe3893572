//! The built-in course: its shape, the public steps of the core lessons, and their pictures against closed forms.

use shaderstep::{
    engine::Sketch,
    gpu::{Inputs, Picture, Settings, Size},
    lesson::{Lesson, Step},
};

use crate::support::{COURSE, ENGINE, draw};

fn lesson(id: &str) -> &'static Lesson {
    COURSE.iter().find(|lesson| lesson.id == id).unwrap()
}

fn sketch(name: &str, settings: &[(&str, f32)]) -> Sketch {
    let (lesson, id) = name.split_once('/').map(|(name, id)| (lesson(name), id)).unwrap();
    let settings: Settings = settings.iter().map(|&(name, value)| (name.into(), vec![value])).collect();
    Sketch::new(&lesson.steps[lesson.step_index(id).unwrap()].code, &lesson.params, &settings)
}

fn picture(name: &str, settings: &[(&str, f32)], size: Size) -> Picture {
    ENGINE.picture(&sketch(name, settings), size, &Inputs::default()).unwrap()
}

/// Checks every pixel against a formula of its centre, given as fractions of the canvas from the bottom left.
fn assert_follows(name: &str, formula: impl Fn(f32, f32) -> [f32; 3]) {
    let picture = picture(name, &[], [120, 120]);
    for (x, y) in (0..120).flat_map(|y| (0..120).map(move |x| (x, y))) {
        let (wanted, found) = (formula((x as f32 + 0.5) / 120.0, (y as f32 + 0.5) / 120.0), picture.at(x, y));
        let is_close =
            |channel: usize| (wanted[channel].clamp(0.0, 1.0) * 255.0 - f32::from(found[channel])).abs() <= 1.0;
        assert!((0..3).all(is_close), "{name} at {x}, {y}: {found:?} is not {wanted:?}");
    }
}

#[test]
fn ramps_and_blends_follow_their_formulas() {
    let blend = |amount: f32| [1.0 - amount, 0.0, amount];
    assert_follows("density/gradient", |x, _| [x; 3]);
    for id in ["stretch", "without-fract"] {
        assert_follows(&format!("density/{id}"), |x, _| [x * 10.0; 3]);
    }
    for (id, density) in [("repeat", 2.0), ("five", 5.0), ("ten", 10.0), ("twenty", 20.0)] {
        assert_follows(&format!("density/{id}"), |x, _| [(x * density).fract(); 3]);
    }
    assert_follows("step/edge", |x, _| [f32::from(x >= 0.5); 3]);
    assert_follows("step/background", |_, _| [0.1, 0.15, 0.25]);
    assert_follows("mix/halfway", |_, _| [0.5, 0.0, 0.5]);
    assert_follows("mix/gradient", |x, _| blend(2.0 * x - 1.0));
    assert_follows("mix/remap", |x, _| blend(x));
    assert_follows("mix/pixels", |x, _| blend(x * 120.0));
    assert_follows("mix/pin-red", |x, _| [0.5, 0.0, x]);
    assert_follows("mix/step-red", |x, _| [f32::from(x < 0.2), 0.0, x]);
    assert_follows("mix/radial", |x, y| blend((2.0 * x - 1.0).hypot(2.0 * y - 1.0)));
}

#[test]
fn y_runs_up_and_half_grey_has_no_gamma() {
    assert_follows("coordinates/uv", |x, y| [x, y, 0.6]);
    let ramp = draw("void main() { gl_FragColor = vec4(gl_FragCoord.y / 2.0, 0.5, 0.5, 1.0); }", [1, 2], 0.0);
    // A picture's first row is its top.
    assert_eq!([ramp.pixels[0][0], ramp.pixels[1][0]], [191, 64]);
    assert!(matches!(ramp.pixels[0], [_, 127 | 128, 127 | 128]));
}

#[test]
fn stripes_are_as_many_and_as_wide_as_the_sliders_say() {
    let sliders = [("density", 4.0), ("lw", 0.2)];
    let cases = [("line", &[][..], 10, 5), ("thin", &[], 10, 2), ("thick", &[], 10, 10), ("line", &sliders, 4, 50)];
    for (id, settings, count, width) in cases {
        let row = picture(&format!("step/{id}"), settings, [1000, 1]).pixels;
        let white: Vec<_> = (0..1000).filter(|&x| row[x] == [255; 3]).collect();
        let wanted: Vec<_> = (1..=count).flat_map(|tile| tile * 1000 / count - width..tile * 1000 / count).collect();
        assert_eq!(white, wanted, "{id}");
    }
}

#[test]
fn the_core_lessons_keep_their_public_steps() {
    let mix = "start two-colors halfway gradient remap pixels per-channel<remap pin-red step-red<per-channel \
        radial<per-channel heart<per-channel silhouette<per-channel fade<per-channel rings<per-channel \
        colored-light<per-channel";
    for (id, steps) in [
        ("density", "gradient stretch repeat five ten twenty without-fract<ten"),
        ("step", "edge background line thin thick"),
        ("mix", mix),
        ("palette", "start formula radial heart time rings"),
        ("fract-loop", "start tile loop accumulate"),
    ] {
        let (lesson, mut before) = (lesson(id), None::<(usize, &str)>);
        for listed in steps.split(' ') {
            let (name, from) = listed.split_once('<').map_or((listed, None), |(name, from)| (name, Some(from)));
            let index = lesson.step_index(name).unwrap();
            let step = &lesson.steps[index];
            let mut ancestors = std::iter::successors(lesson.parent_of(step), |step| lesson.parent_of(step));
            assert!(from.or(before.map(|step| step.1)).is_none_or(|id| ancestors.any(|step| step.id == id)), "{name}");
            assert!(before.map_or(index == 0, |step| step.0 < index), "{name}");
            assert_eq!(step.exercise.is_some(), name == "line", "{name}");
            before = Some((index, name));
        }
    }
    assert_eq!(lesson("mix").aspect, Some(1.0));
    assert_eq!(sketch("palette/start", &[]).text, sketch("mix/colored-light", &[]).text);
    assert_eq!(sketch("fract-loop/start", &[]).text, sketch("palette/rings", &[]).text);
}

#[test]
fn the_core_lessons_keep_their_sliders() {
    let names = |step| sketch(step, &[]).controls.into_iter().map(|control| control.name).collect::<Vec<_>>();
    assert_eq!(names("density/repeat"), ["density"]);
    assert_eq!(names("step/line"), ["density", "lw"]);
    assert_eq!(names("palette/rings"), ["a", "b", "c", "d"]);
    assert_eq!(names("fract-loop/accumulate"), ["layers"]);
    let presets = |id, name: &str| -> Vec<_> {
        lesson(id).params[name].presets.iter().map(|preset| preset.as_slice()[0]).collect()
    };
    assert_eq!(presets("density", "density"), [2.0, 5.0, 10.0, 20.0]);
    assert_eq!(presets("step", "lw"), [0.02, 0.05, 0.10]);
    assert_eq!(lesson("step").params["lw"].label.as_deref(), Some("line width"));
}

fn steps() -> impl Iterator<Item = &'static Step> {
    COURSE.iter().flat_map(|lesson| &lesson.steps)
}

#[test]
fn every_exercise_has_a_task_two_hints_and_two_slips() {
    let exercises: Vec<_> = steps().filter_map(|step| Some((step, &step.exercise.as_ref()?.0))).collect();
    assert!(COURSE.len() >= 32 && steps().count() >= 320 && exercises.len() >= 100);
    assert!(steps().filter(|step| step.prediction.is_some()).count() >= 30);
    for (step, exercise) in exercises {
        assert!(
            exercise.task.is_some() && (exercise.open || (exercise.hints.len() >= 2 && step.slips.len() >= 2)),
            "{}",
            step.id
        );
    }
}

#[test]
fn no_more_than_three_steps_pass_with_nothing_to_do() {
    for lesson in COURSE.iter() {
        let mut runs = lesson.steps.split(|step| step.exercise.is_some() || step.prediction.is_some());
        assert!(lesson.part.is_some() && runs.all(|run| run.len() <= 3), "{}", lesson.id);
    }
}

#[test]
fn no_built_in_function_is_used_before_the_prose_has_named_it() {
    let mut prose = String::new();
    // The first step shows what the course leads to.
    for step in steps().skip(1) {
        // An exercise's own text is hidden until it is solved.
        let hidden = step.exercise.is_some().then_some(&step.text);
        prose += if hidden.is_some() { "" } else { &step.text };
        let tokens: Vec<_> = shaderstep::glsl::code_tokens(&step.code).iter().map(|token| token.text).collect();
        let own = |name: &str| tokens.windows(3).any(|found| found[1..] == [name, "("] && is_type(found[0]));
        for call in tokens.windows(2).filter(|pair| pair[1] == "(" && pair[0].starts_with(char::is_alphabetic)) {
            let name = call[0];
            assert!(
                own(name) || is_type(name) || name == "return" || prose.contains(&format!("`{name}")),
                "`{name}` in step {}",
                step.id
            );
        }
        prose.extend(hidden.cloned());
    }
}

fn is_type(word: &str) -> bool {
    ["void", "mat2"].contains(&word) || shaderstep::glsl::literal::Shape::parse(word).is_some()
}
