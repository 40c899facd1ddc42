# Texts for the cellar.
greeter:
  welcome: <gold>Bienvenue à la cave # another extension's
  pause: 40
content:
  puzzle:
    play:
      cooldown_wait: <red>The levers are stuck for {seconds}s
