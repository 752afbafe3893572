//! Loading, compiling, drawing, probing and grading.

use std::sync::Arc;

use shaderstep::{
    diagnostic::Source,
    engine::{
        Engine, Sketch, TO_THE_END,
        grade::{Task, Verdict},
    },
    gpu::{Axis, Inputs, Sampling, Settings, Size},
    lesson::Lesson,
    shader::{self, Compiler, Variant},
};

use crate::{inputs, median, middle, row, timed};

pub fn run() {
    let engine = Engine::new(Arc::new(Compiler::new(env!("CARGO_BIN_EXE_shaderstep").into())), None);
    let gpu = engine.gpu().unwrap();
    println!("on {}", gpu.adapter.get_info().name);
    row("load a built-in lesson (mix)", median(21, |_| inputs::built_in("mix")), "ms");
    let long = Source::new("long.toml", inputs::lesson(1000));
    row("load a lesson of 1,000 steps", median(7, |_| Lesson::load("long", long.clone()).whole().unwrap()), "ms");

    let fractal = inputs::built_in("fract-loop").steps.pop().unwrap().code.to_string();
    let shaders = [
        ("a lesson's shader", fractal),
        ("2,000 lines", inputs::long_shader(2000)),
        ("a heavy raymarcher", inputs::raymarcher()),
    ];
    for (name, code) in &shaders {
        let job = Sketch::plain(code).job(Variant::Picture);
        row(&format!("text to validated module: {name}"), median(21, |_| shader::compile(&job).unwrap()), "ms");
    }
    let first_picture = |_| {
        engine.picture(
            &Sketch::plain(&shaders[0].1.replace("3.14 ", &format!("{} ", inputs::salt()))),
            [64, 64],
            &Inputs::default(),
        )
    };
    row("new text to its first pixels: a lesson's shader", median(15, first_picture), "ms");

    let frame = |code: &str, size: Size, runs: usize| {
        let call = engine.draw_call(&Sketch::plain(code), &Variant::Picture, size, &Inputs::at_time(1.5)).unwrap();
        median(runs, |_| gpu.texture(&call, Sampling::EXACT, TO_THE_END).unwrap())
    };
    row("a frame at 1080p: a lesson's shader", frame(&shaders[0].1, [1920, 1080], 31), "ms");
    // No more than an engine keeps.
    let steps: Vec<_> = inputs::built_in("mix").steps.iter().take(8).map(|step| Sketch::plain(&step.code)).collect();
    let switch =
        |index: usize| engine.draw_call(&steps[index], &Variant::Picture, [1920, 1080], &Inputs::default()).unwrap();
    let switch_and_draw = |index: usize| gpu.texture(&switch(index), Sampling::EXACT, TO_THE_END).unwrap();
    (0..steps.len()).for_each(|index| drop(switch_and_draw(index)));
    row("switch to a compiled step", median(steps.len(), switch), "ms");
    row("switch to a compiled step, and draw it at 1080p", median(steps.len(), switch_and_draw), "ms");
    row("a frame at 4K: a lesson's shader", frame(&shaders[0].1, [3840, 2160], 9), "ms");
    row("a frame at 360p: a heavy raymarcher", frame(&shaders[2].1, [640, 360], 5), "ms");

    let life = Source::new("life.toml", include_str!("../../tests/cases/projects/life.toml"));
    let life = Lesson::load("life", life).whole().unwrap();
    let life = Sketch::of_step(&life, &life.steps[0], &Settings::new());
    let next = |frame: usize| engine.picture(&life, [1280, 720], &Inputs::default().in_frame(frame as u32)).unwrap();
    row("a frame at 720p: the Game of Life", median(61, next), "ms");

    // A loop with a constant bound needs no budget. One whose bound is known only at run time tests it in every pass.
    let [counted, budgeted] = ["200", "200 + int(iMouse.x)"].map(|bound| {
        let code = format!(
            "void mainImage(out vec4 color, in vec2 at) {{
                vec2 c = (2.0 * at - iResolution.xy) / iResolution.y - vec2(0.5, 0.0), z = c;
                for (int n = 0; n < {bound}; n++) {{
                    if (dot(z, z) > 4.0) break;
                    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
                }}
                color = vec4(z, 0.0, 1.0);
            }}"
        );
        engine.draw_call(&Sketch::plain(&code), &Variant::Picture, [640, 360], &Inputs::default()).unwrap()
    });
    let time = |call| timed(|| gpu.texture(call, Sampling::EXACT, TO_THE_END).unwrap());
    let added = (0..21).map(|_| (time(&budgeted) / time(&counted) - 1.0) * 100.0);
    row("the loop budget adds to a bare Mandelbrot loop", middle(added.collect()), "%");

    for (name, code) in &shaders {
        let call =
            engine.draw_call(&Sketch::plain(code), &Variant::Trace, [1920, 1080], &Inputs::at_time(1.5)).unwrap();
        let look = |index: usize| {
            let pixel = [900 + index as u32, 500];
            (gpu.trace(&call, pixel, TO_THE_END).unwrap(), gpu.line(&call, pixel, Axis::Row, TO_THE_END).unwrap())
        };
        row(&format!("values and plot at a new pixel: {name}"), median(11, look), "ms");
    }

    let lesson = inputs::built_in("step");
    let task = Task::of(&lesson, &lesson.steps[lesson.step_index("line").unwrap()], &Settings::new()).unwrap();
    let grade = |_| {
        let answer =
            task.start.text.replace("line = 0.0", &format!("line = floor(g.x + lw + 1e-7 * {})", inputs::salt()));
        assert_eq!(
            task.grade(&engine, &Sketch::new(&answer.into(), &lesson.params, &Settings::new()), TO_THE_END),
            Verdict::Solved
        );
    };
    row("compile and grade a new right answer (step/line)", median(9, grade), "ms");
}
