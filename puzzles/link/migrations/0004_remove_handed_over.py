from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("link", "0003_convert_rows")]

    operations = [migrations.RemoveField("command", "handed_over")]
