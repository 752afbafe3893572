//! Characters that word processors and web pages put in place of the ones that GLSL has.

use super::{Diagnosis, ErrorContext, proposal};
use crate::diagnostic::Edit;

pub fn diagnose(context: &ErrorContext) -> Option<Diagnosis> {
    let (text, span) = (context.outline.text, context.span());
    let stray = text[span.clone()].chars().next().filter(|_| context.reported.is_stray())?;
    let (kind, plain) = match stray {
        '−' | '–' | '—' | '‐' | '‑' | '‒' | '―' => ("a typographic dash", "-".to_owned()),
        '×' | '∗' | '·' | '⋅' => ("a typographic times sign", "*".into()),
        '÷' | '∕' | '⁄' => ("a typographic division sign", "/".into()),
        '≤' => ("a typographic sign", "<=".into()),
        '≥' => ("a typographic sign", ">=".into()),
        '≠' => ("a typographic sign", "!=".into()),
        'π' => ("a Greek letter", "3.14159265".into()),
        '\u{37E}' => ("a Greek question mark", ";".into()),
        '！'..='～' => ("a full-width character", char::from_u32(u32::from(stray) - 0xFEE0)?.into()),
        '“' | '”' | '‘' | '’' | '„' | '"' | '\'' | '`' => return Some(quotes(context, stray)),
        '…' => {
            return Some(
                context.error("`…` stands for code that the article left out").hint("put the missing code here").into(),
            );
        }
        _ => {
            let problem = context.error(format!("GLSL has no character `{stray}` (U+{:04X})", u32::from(stray)));
            return Some(problem.hint("outside comments, use only the letters a to z, digits and signs").into());
        }
    };
    let problem = proposal(
        format!("`{stray}` is {kind}, which GLSL does not know: type `{plain}`"),
        span.clone(),
        Edit::new(span, plain),
    );
    Some(Diagnosis { fixes: vec![problem.clone()], fallback: problem })
}

fn quotes(context: &ErrorContext, quote: char) -> Diagnosis {
    let is_quote = |c: char| "“”‘’„\"'`".contains(c);
    let span = context.span();
    let line = context.outline.text[span.start..].lines().next().unwrap_or("");
    let quoted = &line[..line.rfind(is_quote).map_or(0, |at| line.ceil_char_boundary(at + 1))];
    let kind = if quote.is_ascii() { "a quote" } else { "a typographic quote" };
    let shown = if quote == '`' { "this".into() } else { format!("`{quote}`") };
    let message = format!("{shown} is {kind}, and GLSL has no quotes or text: remove them");
    let problem =
        proposal(message, span.clone(), Edit::new(span.start..span.start + quoted.len(), quoted.replace(is_quote, "")));
    Diagnosis { fixes: vec![problem.clone()], fallback: problem }
}
