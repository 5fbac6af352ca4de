place_guide: [Guide, 协议图解]
