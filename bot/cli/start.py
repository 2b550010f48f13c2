from agents.redaction.masking import use_site_patterns
from bot.settings.config import Config
from bot.settings.config_file import load_config
from bot.settings.environment import Environment


def configure_process(environment: Environment) -> Config:
    """Reads conf.yaml for a command, and puts the site's masking in force before any outside text is read."""
    config = load_config(environment.aria_config_path)
    use_site_patterns(config.redaction.patterns)
    return config
