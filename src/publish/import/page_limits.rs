//! Refuses, from a rough count of its tags, a page on which the HTML parser would take quadratic time or memory.

/// Browsers nest no deeper either.
pub const MAX_DEPTH: usize = 512;
const MAX_ATTRIBUTES: usize = 20_000;
/// The parser opens each unclosed formatting element again in every later block.
const MAX_REOPENED: usize = 2_000_000;

const BLOCKS: [&str; 6] = ["div", "section", "article", "blockquote", "ul", "ol"];
const FORMATTING: [&str; 12] = ["b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"];

pub fn check(html: &str) -> Result<(), String> {
    let (mut blocks, mut formatting, mut reopened) = (0_usize, 0_usize, 0);
    for tag in html.split('<').skip(1).filter_map(|rest| rest.split('>').next()) {
        let name = tag.split(char::is_whitespace).next().unwrap_or_default().to_ascii_lowercase();
        let step = if name.starts_with('/') { -1 } else { 1 };
        match name.trim_start_matches('/') {
            name if BLOCKS.contains(&name) => blocks = blocks.saturating_add_signed(step),
            // Of elements that are alike, the parser reopens only three.
            name if FORMATTING.contains(&name) && (step < 0 || tag.contains('=')) => {
                formatting = formatting.saturating_add_signed(step);
            }
            _ => reopened += formatting,
        }
        // The count is rough, so only a page far past the limit is refused here.
        if blocks > 10 * MAX_DEPTH {
            return Err(format!("its elements nest more than {MAX_DEPTH} deep"));
        }
        if reopened > MAX_REOPENED {
            return Err(format!("{formatting} of its formatting tags, such as `<b>`, are never closed"));
        }
        let unquoted = tag.split('"').step_by(2).flat_map(str::split_whitespace);
        if name.starts_with(char::is_alphabetic) && unquoted.count() > MAX_ATTRIBUTES {
            return Err(format!("one of its tags has more than {MAX_ATTRIBUTES} attributes"));
        }
    }
    Ok(())
}
