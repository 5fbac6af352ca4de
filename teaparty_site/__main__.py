from teaparty_site.cli import main

main()
