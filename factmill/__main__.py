from factmill.cli.main import main

raise SystemExit(main())
