from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0001_initial")]

    operations = [migrations.RenameField("designscore", "bouts", "comparisons")]
