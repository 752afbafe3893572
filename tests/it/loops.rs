//! An endless loop of any form is reported at its own line, and finite loops never exhaust the budget.

use shaderstep::{engine::Sketch, gpu::Inputs};

use crate::support::{ENGINE, blamed_line, draw, toy};

#[test]
fn an_endless_loop_is_blamed_at_its_line_when_drawn_and_when_probed() {
    for (code, line) in [
        ("\nwhile (true) {}", 2),
        ("\nfor (;;) {}\nO = vec4(1.0);", 2),
        ("\ndo {\nO.x += 1.0;\n} while (true);", 4),
        ("\nfor (int i = 0; i < 9; i--) O.x += 1.0;", 2),
        ("\nfor (\nfloat x = 0.0;\nx != 1.0;\nx += 0.3\n) O.x += x;", 2),
        ("int i = 0;\nwhile (i < 9) {\nif (i == 3) continue;\ni++;\n}", 2),
        ("\nfor (int i = 0; i < 4; i++)\nfor (int j = 0; j < 4; i++) O.x += 1.0;", 3),
        ("\nwhile (U.x > 0.0)\nfor (int j = 0; j < 40; j++) O.x += sin(O.x);", 2),
        (
            "\nfor (int i = 0; i < 900; i++) O.x += sin(O.x);\nwhile (U.x > 0.0) O.y++;\nfor (int i = 0; i < 9; i++) O.z++;",
            3,
        ),
        ("\nwhile (U.x > 0.0) switch (int(U.y)) { default: break; }", 2),
        (
            "float f(float x) {\nwhile (true) { x += 1.0; if (x < 0.0) return x; }\n}\n---\nfor (int i = 0; i < 9; i++) O.x += f(U.x);",
            2,
        ),
        ("\nwhile (U == vec2(2.5, 1.5)) O.x += 1.0;", 2),
        ("\nwhile (U.x > 0.0) O.x += 1.0;\ndiscard;", 2),
        ("\nfor (int i = 0; i < 4; i++) i = 0;", 2),
        ("int i; void reset() { i = 0; }\n---\nfor (i = 0; i < 4; i++) reset();", 3),
        ("void reset(out int i) { i = 0; }\n---\nfor (int i = 0; i < 4; i++) reset(i);", 3),
        ("int n = 4;\nfor (int i = 0; i < n; i++) n++;", 2),
        ("\nfor (float x = 1e8; x < 2e8; x += 1.0) O.x += x;", 2),
        ("#define FOREVER while (true)\n---\nFOREVER {}", 3),
    ] {
        let (text, inputs) = (toy(code), Inputs::default());
        let sketch = Sketch::plain(&text);
        for problems in
            [ENGINE.picture(&sketch, [8, 4], &inputs).err(), ENGINE.trace(&sketch, [8, 4], &inputs, [2, 1]).err()]
        {
            let problem = &problems.unwrap_or_else(|| panic!("no error for {code}"))[0];
            assert!(problem.message.contains("never ends"), "{code}: {problem:?}");
            assert_eq!(blamed_line(&text, problem), line, "{code}");
        }
    }
}

#[test]
fn loops_that_do_end_but_too_late_are_not_blamed_on_their_counters() {
    let text = toy("\nfor (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++) O.x += sin(O.x);");
    let problem = &ENGINE.picture(&Sketch::plain(&text), [8, 4], &Inputs::default()).unwrap_err()[0];
    assert!(
        problem.message.contains("too many passes") && !format!("{problem:?}").contains("its counter"),
        "{problem:?}"
    );
    assert_eq!(blamed_line(&text, problem), 2);
}

#[test]
fn sixty_thousand_honest_passes_stay_within_the_budget() {
    let text = toy(
        "int n = 0;\nfor (int i = 0; i < 240; i++) for (int j = 0; j < 250 + int(iTime); j++) n += i & 1;\nO = vec4(n == 30000);",
    );
    assert_eq!(draw(&text, [2, 2], 0.0).pixels, [[255; 3]; 4]);
}
