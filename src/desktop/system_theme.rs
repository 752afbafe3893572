//! Whether a Linux desktop is set to light or dark. winit cannot tell there, so the desktop's portal is asked.

use egui::Theme;
use zbus::{
    blocking::{Connection, Proxy},
    zvariant::OwnedValue,
};

const SETTING: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");

/// Reports the theme, and each change of it. With no portal it reports nothing, and the window stays dark.
pub fn follow(report: impl Fn(Theme) + Send + 'static) {
    std::thread::spawn(move || -> zbus::Result<()> {
        let (name, path) = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop");
        let settings = Proxy::new_owned(Connection::session()?, name, path, "org.freedesktop.portal.Settings")?;
        let changes = settings.receive_signal_with_args("SettingChanged", &[(0, SETTING.0), (1, SETTING.1)])?;
        // 1 is dark. Desktops in their usual light look say 0, for "no preference", or 2.
        let tell = |value: OwnedValue| report(Theme::from_dark_mode(value.downcast_ref::<u32>() == Ok(1)));
        tell(settings.call("Read", &SETTING)?);
        for change in changes {
            tell(change.body().deserialize::<(String, String, OwnedValue)>()?.2);
        }
        Ok(())
    });
}
