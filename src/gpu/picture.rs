//! A picture in memory, and its PNG.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Size;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub size: Size,
    /// Red, green and blue, with the top row first.
    #[serde(serialize_with = "as_bytes", deserialize_with = "from_bytes")]
    pub pixels: Vec<[u8; 3]>,
}

fn as_bytes<S: Serializer>(pixels: &[[u8; 3]], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(pixels.as_flattened())
}

fn from_bytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<[u8; 3]>, D::Error> {
    serde_bytes::ByteBuf::deserialize(deserializer).map(|bytes| bytes.as_chunks().0.to_vec())
}

impl Picture {
    /// Every picture file that we write has these words near its start, so that it can be told from someone's own.
    pub const MAKER: &str = "Made by shaderstep";

    /// `y` counts from the bottom, as in a shader.
    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels[((self.size[1] - 1 - y) * self.size[0] + x) as usize]
    }

    pub fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
        let written = encoder.add_text_chunk("Comment".into(), Self::MAKER.into()).and_then(|()| {
            let mut writer = encoder.write_header()?;
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("a picture is never empty, and has as many pixels as its size says");
        bytes
    }
}
