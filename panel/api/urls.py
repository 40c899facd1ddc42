from django.urls import include, path

from panel.api import draft, entries, entry_types, files, pages, releases, review, snippets, texts

urlpatterns = [
    path("account/", draft.AccountView.as_view()),
    path("entry-types/", entry_types.EntryTypesView.as_view()),
    path("draft/", draft.DraftView.as_view()),
    path("draft/problems/", review.ProblemsView.as_view()),
    path("draft/review/", review.ReviewView.as_view()),
    path("pages/", pages.PagesView.as_view()),
    path("pages/<int:pk>/", pages.PageView.as_view()),
    path("entries/", entries.EntriesView.as_view()),
    path("entries/<int:pk>/history/", entries.HistoryView.as_view()),
    path("entries/<int:pk>/lost-links/", entries.LostLinksView.as_view()),
    path("snippets/", snippets.SnippetsView.as_view()),
    path("snippets/history/", snippets.SnippetHistoryView.as_view()),
    path("snippets/deleted/", snippets.DeletedSnippetsView.as_view()),
    path("texts/preview/", texts.PreviewView.as_view()),
    path("releases/", releases.ReleasesView.as_view()),
    path("releases/<int:number>/changes/", releases.ReleaseChangesView.as_view()),
    path("releases/<int:number>/restore/", releases.RestoreView.as_view()),
    path("releases/<int:number>/revert-draft/", releases.RevertDraftView.as_view()),
    path("import/", files.ImportView.as_view()),
    path("export/", files.ExportView.as_view()),
    path("servers/", releases.ServersView.as_view()),
    path("world/", include("panel.api.world.urls")),
    path("", include("panel.playtest.urls")),
]
