//! JSON that people bring, parsed within a limit: a tree of tiny values takes fifty times the memory of its text.

use serde::de::Error as _;
use serde_json::{Error, Value};

/// A Shadertoy project has about a hundred.
const MAX_VALUES: usize = 500_000;

pub fn parse_json(text: &str) -> Result<Value, Error> {
    let (mut values, mut is_in_string, mut bytes) = (0, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b',' | b'[' | b'{' if !is_in_string => values += 1,
            _ => {}
        }
    }
    if values > MAX_VALUES {
        return Err(Error::custom(format!("it holds more than the limit of {MAX_VALUES} values")));
    }
    serde_json::from_str(text)
}
