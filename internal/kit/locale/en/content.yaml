address_not_public: >-
  %s leads to an address that is not on the public internet, or to a port other than 80 and 443.
bad_query: >-
  query: Give from 1 to %s words, in at most %s characters.
bad_status: >-
  %s answered with status %s.
bad_url: >-
  url: Give a web address of up to %s characters, such as https://example.com/page.
brave_limited: Brave Search's limit for this key is reached.
brave_refused: Brave Search refused the request (HTTP %s). An administrator should check brave_api_key and its plan.
busy: Other files are being read. Try again shortly.
damaged: This %s file is damaged and cannot be read. Ask the person to save it again.
no_such_note: There is no such note. It may have been deleted.
not_http: Only whole http and https addresses can be fetched, such as https://example.com/page.
note_length: A note is plain text of 1 to %s characters.
office_locked: >-
  This Office file has a password, or the old format (.doc, .xls). Ask the person to save it as docx or xlsx, without a
  password.
page_damaged: Page %s of this PDF is damaged, or unfolds to more than can be read here. Ask the person to save it again.
page_not_pdf: >-
  page: Only a PDF has pages to look at. Leave it out, and go on with offset.
page_past_end: >-
  page: The last page is %s.
pdf_locked: This PDF has a password. Ask the person for a copy without one.
response_too_large: What %s sent is larger than the %s KiB allowed.
search_failed: >-
  %s did not answer with search results. An administrator should check the gateway's settings for the web.
search_redirect: >-
  query: Leave out the word that starts with !!, which asks for a redirect instead of results.
searxng_engines_failed: SearXNG found nothing, but %s of its engines did not answer. Try again later.
searxng_limited: >-
  SearXNG's limiter turned the gateway away. Try again later; its administrator can put the gateway on its pass list.
searxng_no_json: SearXNG does not give JSON. Its administrator must list json under search.formats in its settings.yml.
site_not_allowed: >-
  %.100q is not among the sites that the administrator allows: %.300s.
timeout: >-
  %s did not answer within %s.
too_many_files: Too many files are being worked on.
too_many_notes: There are %s notes already, which is the most. Delete one first.
too_many_redirects: >-
  %s redirects more often than the %s times allowed. Use the final address.
too_slow: The file takes longer than %s to read. Ask the person for the part that matters.
unfolds_too_large: The file unfolds to more than can be read here. Ask the person for the part that matters.
unknown_encoding: >-
  %.40q is not an encoding. Name one such as windows-1250, windows-1251 or shift_jis.
unreachable: >-
  %s could not be reached. Check its name, and that its certificate is valid.
unsupported_file: >-
  This kind of file cannot be read here. PDF, docx, xlsx, CSV, HTML, plain text and images can; ask the person to save
  it as one of those. For UTF-16 text with no byte order mark, pass encoding.
url_has_credentials: An address with a user name or a password in it cannot be fetched.
