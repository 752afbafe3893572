//! Every number of any text is rewritten, as by a slider, and must read back as the value that was set.
#![no_main]

use shaderstep::{
    engine::Sketch,
    glsl::{
        Outline,
        literal::{Literal, Scalar},
    },
    gpu::Settings,
    lesson::{Param, Params},
};

libfuzzer_sys::fuzz_target!(|code: &str| {
    let outline = Outline::new(code);
    for literal in (0..outline.tokens.len()).filter_map(|index| Literal::number_at(&outline.tokens, index)) {
        assert_eq!(literal.rewritten(code, &literal.value).applied_to(code).replace(' ', ""), code.replace(' ', ""));
    }
    for name in outline.declarations.iter().map(|found| found.name.text).take(8) {
        let params = Params::from([(name.into(), Param::default())]);
        let Some(control) = Sketch::of_text(&code.into(), &params, &Settings::new()).control(name).cloned() else {
            continue;
        };
        let values = match control.shape.scalar {
            Scalar::Float => [-0.25, 1e-7, 3.0, 1e20],
            Scalar::Int => [-3.0, 0.0, 8.0, 100.0],
            Scalar::Uint | Scalar::Bool => [1.0, 0.0, 0.0, 1.0],
        };
        let value = values[..control.shape.width].to_vec();
        let sketch = Sketch::of_text(&code.into(), &params, &Settings::from([(name.into(), value.clone())]));
        assert_eq!(sketch.control(name).map(|control| &control.value), Some(&value), "{}", sketch.text);
    }
});
